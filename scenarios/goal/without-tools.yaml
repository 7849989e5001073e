about: Without its tools, the work on a goal stops after a turn that only talks.
adapter_only: It is a setting of the adapter.
env: {CLAUDE_CODEX_GOAL_TOOLS: "0"}
model:
  - say: It is shipped.
steps:
  - thread
  - {call: thread/goal/set, params: {threadId: $thread, objective: Ship it}, then: [turn/completed]}
  - model_got: {has: [Ship it], lacks: [update_goal]}
  - {call: thread/read, params: {threadId: $thread}, expect: {thread: {status: {type: idle}}}}
