about: When new settings need a new Claude Code, the user is told that the background work has ended.
adapter_only: It is about Claude Code's process.
files: {other/keep: ""}
model:
  - {run: echo $$ > sleep.pid; exec sleep 600, background: true}
  - say: It runs.
  - say: Moved.
steps:
  - thread: {approvalPolicy: never, sandbox: danger-full-access}
  - turn: Start it
  - await_file: sleep.pid
  - {turn: Move, params: {cwd: $workspace/other}, until: warning}
  - await: turn/completed
  - await_exit: sleep.pid
