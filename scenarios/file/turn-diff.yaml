about: The turn's diff sums up all its changes, and the next turn's starts afresh.
files: {old.txt: "one\ntwo\n"}
model:
  - {edit: old.txt, old: one, new: first}
  - {write: new.txt, content: "new\n"}
  - {edit: old.txt, old: two, new: second}
  - say: Changed.
  - {edit: new.txt, old: new, new: newer}
  - say: Again.
steps:
  - thread: {sandbox: workspace-write}
  - turn: Change them
  - {turn: Once more, until: turn/diff/updated}
  - await: turn/completed
