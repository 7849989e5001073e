about: An approval for the session covers the same command again, and no other.
model:
  - run: echo again >> log.txt
  - run: echo again >> log.txt
  - run: touch other.txt
  - say: Done.
steps:
  - thread: {approvalPolicy: untrusted, sandbox: danger-full-access}
  - turn: Repeat
    until: item/commandExecution/requestApproval
  - answer: acceptForSession
  - answer: decline
  - await: turn/completed
  - file: log.txt
    is: "again\nagain\n"
  - file: other.txt
