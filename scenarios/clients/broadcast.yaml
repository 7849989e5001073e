about: Every client hears of a thread's start and status, and only subscribers of its turns.
model:
  - say: Hello.
steps:
  - connect: bystander
  - connect: main
  - thread
  - turn: Hi
  - use: bystander
  - await: thread/status/changed
    where: {status: {type: idle}}
