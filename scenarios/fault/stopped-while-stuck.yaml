about: Stop gives up on a Claude Code that is stuck in its start, and the next turn gets a new one.
adapter_only: It is about Claude Code.
env: {CLAUDE_CODEX_CLI: $home/cli}
files:
  ~/cli: |
    #!/bin/sh
    [ -e pid ] && exec claude "$@"
    echo $$ > pid
    while read -r line; do case $line in *end_session*) exit; esac; done
model:
  - say: Here.
steps:
  - shell: chmod +x ~/cli
  - thread
  - await_file: pid
  - {turn: Hello, until: item/completed}
  - {call: turn/interrupt, params: {threadId: $thread, turnId: $turn}, then: [turn/completed]}
  - {turn: Again, expect: {turn: {items: [{text: Here.}]}}}
