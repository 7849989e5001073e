about: After its last background task, a chat waits CLAUDE_CODEX_SESSION_SETTLE_MS for Claude, and is then idle.
adapter_only: It is about settings of the adapter.
env: {CLAUDE_CODEX_SESSION_SETTLE_MS: "50", CLAUDE_CODEX_CLAUDE_IDLE_MS: "50", CLAUDE_CODEX_COMMAND_OUTPUT_POLL_MS: "0"}
model:
  - {run: echo $PPID > claude.pid; exec sleep 600, background: true}
  - say: It runs.
steps:
  - thread: {approvalPolicy: never, sandbox: danger-full-access}
  - turn: Start it
  - await_file: claude.pid
  - {call: thread/backgroundTerminals/clean, params: {threadId: $thread}, then: [item/completed]}
  - await_exit: claude.pid
