about: Every subscriber is asked, the first answer counts, and a late one is ignored.
model:
  - run: touch never.txt
  - say: Very well.
steps:
  - thread: {approvalPolicy: untrusted, sandbox: danger-full-access}
  - turn: Make a file
    until: item/commandExecution/requestApproval
  - connect: other
  - {call: thread/resume, params: {threadId: $thread, excludeTurns: true}}
  - answer: decline
  - await: turn/completed
  - use: main
  - answer: accept
  - await: turn/completed
  - file: never.txt
