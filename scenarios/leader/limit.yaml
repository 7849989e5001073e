about: A leader can have only so many chats at work.
adapter_only: Codex has no leader tools.
env: {CLAUDE_CODEX_LEADER_TOOLS: "1", CLAUDE_CODEX_LEADER_MAX_RUNNING: "1"}
model:
  - {tool: thread_start, server: codex_leader, input: {prompt: Count the sheep}}
  - [to: Count the sheep, pause, say: Three sheep.]
  - {tool: thread_start, server: codex_leader, input: {prompt: Count the goats}}
  - say: One at a time.
steps:
  - thread
  - racing: [thread/status/changed, thread/tokenUsage/updated, thread/readState/changed, thread/started, turn/started,
      turn/completed, item/started, item/completed, item/agentMessage/delta]
  - {turn: Delegate, until: turn/started}
  - {await: turn/completed, where: {threadId: $thread}}
  - {call: thread/loaded/list, params: {}}
  - release
  - {await: turn/completed, expect: {turn: {items: [{text: Three sheep.}]}}}
