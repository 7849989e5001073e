about: Cancelling an edit interrupts the turn.
codex_breaks:
  items-closed: The cancelled change never completes.
model:
  - {write: new.txt, content: "hello\n"}
steps:
  - thread: {sandbox: read-only}
  - turn: Write it
    until: item/fileChange/requestApproval
  - answer: cancel
  - await: turn/completed
    expect: {turn: {status: interrupted}}
  - file: new.txt
