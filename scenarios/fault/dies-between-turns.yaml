about: When Claude Code dies between turns, the next turn gets a new one that remembers.
adapter_only: It is about Claude Code.
env: {CLAUDE_CODEX_CLI: $home/cli}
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
  - shell: until grep -qs Noted ~/.claude/projects/*/*.jsonl; do :; done; kill -9 $(cat pid)
  - await_exit: pid
  - {turn: Again, expect: {turn: {items: [{text: Back.}]}}}
  - model_got: {has: [walrus, Again]}
