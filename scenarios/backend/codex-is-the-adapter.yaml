about: A CODEX_REAL that leads back to the adapter fails the turn, and says so.
only_on: codex-proxy
env: {CODEX_REAL: $workspace/codex}
steps:
  - shell: printf '#!/bin/sh\nexec "%s/claude-codex" "$@"\n' "$(dirname "$CLAUDE_CODEX_CLI")" > codex && chmod +x codex
  - thread
  - turn: Hi
    expect: {turn: {status: failed, error: {message: "cannot start Codex ($workspace/codex): it leads back to claude-codex. Set CODEX_REAL to Codex's own program."}}}
