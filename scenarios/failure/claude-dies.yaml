about: When Claude Code dies, the turn fails once with the reason, and the next turn gets a new process.
adapter_only: It is about Claude Code.
model:
  - say: Noted.
  - run: kill -9 $PPID
  - say: Back.
steps:
  - thread: {sandbox: danger-full-access}
  - turn: Remember the walrus
  - turn: Crash
    expect: {turn: {status: failed}}
  - turn: Again
    expect: {turn: {status: completed, items: [{text: Back.}]}}
