about: A subagent's approval is asked in its own thread, and to cancel one stops only the subagent.
adapter_only: Codex's parent and child race, so their messages have no fixed order.
model:
  - agent: Shear the sheep
  - [to: Shear the sheep, run: echo shorn > one.txt]
  - [to: Shear the sheep, {write: two.txt, content: "shorn\n"}]
  - say: Half done.
steps:
  - thread: {approvalPolicy: untrusted, sandbox: danger-full-access}
  - {turn: Delegate, until: turn/started}
  - {await: thread/started, save: {child: /thread/id}}
  - {await: item/commandExecution/requestApproval, expect: {threadId: $child}}
  - answer: accept
  - {await: item/fileChange/requestApproval, expect: {threadId: $child}}
  - answer: cancel
  - {await: turn/completed, expect: {threadId: $child, turn: {status: interrupted}}}
  - {await: turn/completed, where: {threadId: $thread}, expect: {turn: {status: completed}}}
  - {file: one.txt, is: "shorn\n"}
  - file: two.txt
