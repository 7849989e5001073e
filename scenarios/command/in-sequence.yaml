about: Commands of successive replies run in order, with usage after each.
model:
  - run: echo one > log.txt
  - run: echo two >> log.txt
  - say: Done.
steps:
  - thread: {sandbox: danger-full-access}
  - turn: Twice
  - file: log.txt
    is: "one\ntwo\n"
