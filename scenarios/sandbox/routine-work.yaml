about: By default, commands and edits in the workspace run without a prompt, and leave no placeholder.
real_programs: It needs a sandbox.
model:
  - run: mkdir sub && echo made > sub/a.txt
  - {write: b.txt, content: "b\n"}
  - say: Done.
steps:
  - thread: {sandbox: workspace-write}
  - turn: Work
  - {file: sub/a.txt, is: "made\n"}
  - {file: b.txt, is: "b\n"}
  - file: .git
  - file: .mcp.json
