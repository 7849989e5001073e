about: With full access a command runs unasked in the thread's folder.
model:
  - run: pwd | tee where.txt
  - say: Done.
steps:
  - thread: {sandbox: danger-full-access, approvalPolicy: never}
  - turn: Where are you?
  - file: where.txt
    is: "$workspace\n"
