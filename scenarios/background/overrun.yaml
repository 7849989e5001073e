about: A command that runs out of time goes on as a background terminal, in an item that may outlive the turn.
adapter_only: It is Claude Code that moves the command.
model:
  - {tool: Bash, input: {command: "echo early; until test -e go; do sleep 0.05; done; echo late", timeout: 500}}
  - say: It is slow.
  - say: It is done.
steps:
  - thread: {approvalPolicy: never, sandbox: danger-full-access}
  - turn: Run it
  - {call: thread/backgroundTerminals/list, params: {threadId: $thread}, expect: {data: [{}]}}
  - shell: touch go
  - {await: item/completed, expect: {item: {exitCode: 0, aggregatedOutput: "early\nlate\n"}}}
  - await: turn/completed
