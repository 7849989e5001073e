about: Stop ends the user's own command.
adapter_only: It shows the adapter's own ending of a command.
steps:
  - thread
  - {call: thread/shellCommand, params: {threadId: $thread, command: "echo $$ > pid; exec sleep 600"}, then: [item/started]}
  - await_file: pid
  - {call: turn/interrupt, params: {threadId: $thread, turnId: ""}, then: [turn/completed]}
  - await_exit: pid
