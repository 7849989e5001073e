about: A turn fails when the subagent that it waits for shows no sign of life.
adapter_only: It is about a setting of the adapter.
env: {CLAUDE_CODEX_SUBAGENT_TIMEOUT_MS: "2000"}
model:
  - agent: Count the sheep
  - [to: Count the sheep, pause]
steps:
  - thread
  - {turn: Delegate, expect: {turn: {status: failed}}}
