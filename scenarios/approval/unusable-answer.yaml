about: An error or an unknown decision approves nothing.
model:
  - run: touch first.txt
  - run: touch second.txt
  - say: Neither ran.
steps:
  - thread: {approvalPolicy: untrusted, sandbox: danger-full-access}
  - turn: Make two files
    until: item/commandExecution/requestApproval
  - answer: {code: -32601, message: no such dialog}
    as_error: true
  - answer: perhaps
  - await: turn/completed
  - file: first.txt
  - file: second.txt
