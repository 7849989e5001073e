about: A command that asks to leave the sandbox shows its reason, and runs outside once accepted.
model:
  - {run: echo out > ../outside.txt, escalate: It writes beside the workspace}
  - say: Done.
steps:
  - thread
  - turn: Write outside
    until: item/commandExecution/requestApproval
    expect: {reason: It writes beside the workspace}
  - answer: accept
  - await: turn/completed
  - file: ../outside.txt
    is: "out\n"
