about: In a read-only thread an edit asks, after its item has shown the change.
model:
  - {write: new.txt, content: "hello\n"}
  - say: Done.
steps:
  - thread: {sandbox: read-only}
  - turn: Write it
    until: item/fileChange/requestApproval
  - file: new.txt
  - answer: accept
  - await: turn/completed
  - file: new.txt
    is: "hello\n"
