about: A declined edit leaves the file as it was.
files:
  old.txt: "one\n"
model:
  - {edit: old.txt, old: "one\n", new: "1\n"}
  - say: Very well.
steps:
  - thread: {sandbox: read-only}
  - turn: Change it
    until: item/fileChange/requestApproval
  - answer: decline
  - await: turn/completed
  - file: old.txt
    is: "one\n"
