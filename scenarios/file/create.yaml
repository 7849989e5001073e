about: A new file shows as an addition with its content.
model:
  - {write: notes/new.txt, content: "hello\n"}
  - say: Done.
steps:
  - thread: {sandbox: danger-full-access}
  - turn: Write it
  - file: notes/new.txt
    is: "hello\n"
