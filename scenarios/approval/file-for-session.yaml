about: An edit approved for the session covers later edits of that file.
model:
  - {write: new.txt, content: "one\n"}
  - {edit: new.txt, old: "one\n", new: "two\n"}
  - say: Done.
steps:
  - thread: {sandbox: read-only}
  - turn: Write it twice
    until: item/fileChange/requestApproval
  - answer: acceptForSession
  - await: turn/completed
  - file: new.txt
    is: "two\n"
