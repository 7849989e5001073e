about: An edit shows as a hunk without a header.
files:
  old.txt: "one\ntwo\nthree\nfour\nfive\n"
model:
  - {edit: old.txt, old: "three\n", new: "3\n"}
  - say: Done.
steps:
  - thread: {sandbox: danger-full-access}
  - turn: Change it
  - file: old.txt
    is: "one\ntwo\n3\nfour\nfive\n"
