about: Reasoning streams as one summary before the answer.
model:
  - - think: [Let me, " see."]
    - say: Four.
steps:
  - thread
  - turn: Two and two?
