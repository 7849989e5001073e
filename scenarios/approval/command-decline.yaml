about: A declined command does not run, and the turn goes on.
model:
  - run: touch never.txt
  - say: Very well.
steps:
  - thread: {approvalPolicy: untrusted, sandbox: danger-full-access}
  - turn: Make a file
    until: item/commandExecution/requestApproval
  - answer: decline
  - await: turn/completed
    expect: {turn: {status: completed}}
  - file: never.txt
