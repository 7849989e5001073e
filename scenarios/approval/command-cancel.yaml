about: Cancelling an approval declines it and interrupts the turn, and the next turn works.
model:
  - run: touch never.txt
  - say: Next.
steps:
  - thread: {approvalPolicy: untrusted, sandbox: danger-full-access}
  - turn: Make a file
    until: item/commandExecution/requestApproval
  - answer: cancel
  - await: turn/completed
    expect: {turn: {status: interrupted}}
  - turn: Something else
    expect: {turn: {status: completed}}
  - file: never.txt
