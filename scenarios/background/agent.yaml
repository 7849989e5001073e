about: >-
  A turn that leaves an agent working does not make the App's chat unread. The agent's approval is held for the
  user, even one who comes back later, and its report starts a turn that does.
adapter_only: Codex starts no turn when an agent ends.
model:
  - {agent: Shear the sheep, background: true}
  - say: It is under way.
  - [to: Shear the sheep, pause, run: echo shorn > sheep.txt]
  - [to: Shear the sheep, say: Shorn.]
  - say: All done.
steps:
  - {connect: app, client: codex_desktop}
  - thread: {approvalPolicy: untrusted, sandbox: danger-full-access}
  - turn: Delegate
  - {call: thread/read, params: {threadId: $thread}, expect: {readState: {firstUnread: null}}}
  - release
  - await: item/commandExecution/requestApproval
  - disconnect: app
  - {connect: later, client: codex_desktop}
  - {call: thread/resume, params: {threadId: $thread, excludeTurns: true}}
  - await: item/commandExecution/requestApproval
  - answer: accept
  - {await: turn/completed, where: {threadId: $thread}, expect: {turn: {items: [{text: All done.}]}}}
  - {file: sheep.txt, is: "shorn\n"}
  - {call: thread/read, params: {threadId: $thread}, expect: {readState: {firstUnread: {type: turn}}}}
