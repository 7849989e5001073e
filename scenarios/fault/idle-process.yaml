about: An idle Claude Code is let go, and the next turn remembers all the same.
adapter_only: It is about Claude Code.
env: {CLAUDE_CODEX_CLI: $home/cli, CLAUDE_CODEX_CLAUDE_IDLE_MS: "50"}
files:
  ~/cli: |
    #!/bin/sh
    echo $$ > pid
    exec claude "$@"
model:
  - say: Noted.
  - say: Back.
steps:
  - shell: chmod +x ~/cli
  - thread
  - turn: Remember the walrus
  - await_exit: pid
  - turn: Again
  - model_got: {has: [walrus, Again]}
