about: A character that the user's command writes in two parts is streamed whole.
adapter_only: Codex does not stream a command's first output.
steps:
  - shell: mkfifo go
  - thread
  - {call: thread/shellCommand, params: {threadId: $thread, command: 'printf "caf\303"; cat go; printf "\251"'}}
  - {await: item/commandExecution/outputDelta, expect: {delta: caf}}
  - shell: ": > go"
  - {await: item/commandExecution/outputDelta, expect: {delta: é}}
  - await: turn/completed
