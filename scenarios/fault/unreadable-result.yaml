about: A result in a form that the adapter cannot read still ends its turn, and the next gets its own answer.
adapter_only: It is about Claude Code.
env: {CLAUDE_CODEX_CLI: $home/cli}
files:
  ~/cli: |
    #!/bin/bash
    exec claude "$@" > >(sed -u '/"type":"result"/{/First/s/.*/{"type":"result","errors":7}/}')
model:
  - say: First.
  - say: Second.
steps:
  - shell: chmod +x ~/cli
  - thread
  - {turn: One, expect: {turn: {status: failed}}}
  - {turn: Two, expect: {turn: {items: [{text: Second.}]}}}
