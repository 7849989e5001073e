about: An interrupt withdraws a pending approval, and a late answer runs nothing.
codex_breaks:
  approvals-resolved: The request is resolved after its turn has completed.
model:
  - run: touch never.txt
steps:
  - thread: {approvalPolicy: untrusted, sandbox: danger-full-access}
  - turn: Start
    until: item/commandExecution/requestApproval
  - call: turn/interrupt
    params: {threadId: $thread, turnId: $turn}
    then: [serverRequest/resolved, turn/completed]
  - answer: accept
  - {call: thread/turns/list, params: {threadId: $thread}, expect: {data: [{status: interrupted}]}}
  - file: never.txt
