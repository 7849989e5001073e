about: An edit outside the workspace asks, and so does one of a protected folder.
model:
  - {write: ../outside.txt, content: "x\n"}
  - {write: .codex/config.toml, content: "x\n"}
  - say: Done.
steps:
  - thread: {sandbox: workspace-write}
  - turn: Write them
    until: item/fileChange/requestApproval
  - answer: decline
  - answer: decline
  - await: turn/completed
  - file: ../outside.txt
  - file: .codex/config.toml
