about: With CLAUDE_CODEX_QUIET_BACKGROUND_TURNS=0 every turn is unread. Background work that stays silent too long is ended.
adapter_only: It is about settings of the adapter.
env: {CLAUDE_CODEX_QUIET_BACKGROUND_TURNS: "0", CLAUDE_CODEX_BACKGROUND_IDLE_MS: "1000"}
model:
  - {run: echo $$ > sleep.pid; exec sleep 600, background: true}
  - {agent: Count the sheep, background: true}
  - say: It is under way.
  - [to: Count the sheep, pause]
steps:
  - {connect: app, client: codex_desktop}
  - thread: {approvalPolicy: never, sandbox: danger-full-access}
  - {turn: Delegate, expect: {turn: {items: [{text: It is under way.}]}}}
  - {await: turn/completed, expect: {turn: {status: interrupted}}}
  - await_exit: sleep.pid
  - {call: thread/read, params: {threadId: $thread}, expect: {readState: {firstUnread: {turnId: $turn}}}}
