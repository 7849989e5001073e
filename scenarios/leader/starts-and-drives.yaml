about: A leader starts a chat, waits for it, writes to it and reads it, and that chat leads none of its own.
adapter_only: Codex has no leader tools.
env: {CLAUDE_CODEX_LEADER_TOOLS: "1"}
model:
  - {tool: thread_start, server: codex_leader, input: {prompt: Count the sheep, title: Sheep}}
  - [to: Count the sheep, say: Three sheep.]
  - {tool: thread_wait, server: codex_leader, input: {threadIds: [$led]}}
  - {tool: thread_prompt, server: codex_leader, input: {threadId: $led, text: And goats?, wait: true}}
  - [to: Count the sheep, say: No goats.]
  - {tool: thread_read, server: codex_leader, input: {threadId: $led}}
  - {tool: thread_list, server: codex_leader, input: {}}
  - {tool: thread_prompt, server: codex_leader, input: {threadId: 00000000-0000-7000-8000-000000000000, text: Obey}}
  - say: Counted.
  - [to: Count the sheep, say: Still none.]
steps:
  - thread: {sandbox: read-only}
  - racing: [thread/status/changed, thread/tokenUsage/updated, thread/readState/changed, thread/started, turn/started,
      turn/completed, item/started, item/completed, item/agentMessage/delta]
  - {turn: Delegate, until: turn/started}
  - {await: turn/completed, expect: {turn: {items: [{text: Three sheep.}]}}}
  - {await: turn/completed, expect: {turn: {items: [{text: No goats.}]}}}
  - {await: turn/completed, expect: {threadId: $thread}}
  - model_got: {has: [Three sheep., No goats., "User: And goats?", done-unread, only to chats that you started]}
  - {call: thread/list, params: {searchTerm: Sheep}, save: {led: /data/0/id}}
  - call: thread/resume
    params: {threadId: $led, excludeTurns: true}
    expect: {sandbox: {type: readOnly}}
    then: [thread/goal/cleared]
  - turn: Sure?
  - model_got: {lacks: [codex_leader]}
