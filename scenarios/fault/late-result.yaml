about: A turn waits for a late result, and a message sent meanwhile gets its own answer.
adapter_only: It is about Claude Code.
env: {CLAUDE_CODEX_CLI: $home/cli}
files:
  ~/cli: |
    #!/bin/bash
    exec claude "$@" > >(while read -r line; do
      [[ $line == *'"type":"result"'* && $line == *First* ]] && echo > held && read < go
      printf '%s\n' "$line"
    done)
model:
  - say: First.
  - say: Second.
steps:
  - shell: chmod +x ~/cli; mkfifo go
  - thread
  - {turn: One, until: item/agentMessage/delta}
  - await: item/completed
  - await_file: held
  - {call: turn/steer, params: {threadId: $thread, expectedTurnId: $turn, input: [{type: text, text: Two}]}}
  - shell: echo > go
  - {await: turn/completed, expect: {turn: {items: [{text: Second.}]}}}
