about: Under `never`, a read-only thread refuses an edit without asking.
model:
  - {write: new.txt, content: "hello\n"}
  - say: I could not.
steps:
  - thread: {sandbox: read-only, approvalPolicy: never}
  - turn: Write it
  - file: new.txt
