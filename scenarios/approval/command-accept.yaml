about: An accepted command really runs, and the model gets its output.
model:
  - - say: Making it.
    - run: echo made > made.txt; echo out$((1+1))
  - say: Done.
steps:
  - thread: {approvalPolicy: untrusted, sandbox: danger-full-access}
  - turn: Make a file
    until: item/commandExecution/requestApproval
  - file: made.txt
  - answer: accept
  - await: turn/completed
  - file: made.txt
    is: "made\n"
  - model_got: {has: [out2]}
