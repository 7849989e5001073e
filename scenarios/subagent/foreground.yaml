about: A subagent works in a thread of its own while its parent waits, and its report goes back.
model:
  - agent: Count the sheep
  - wait_for_agent
  - [to: Count the sheep, pause, run: echo three]
  - [to: Count the sheep, say: Three sheep.]
  - say: It says three.
steps:
  - thread: {sandbox: danger-full-access, approvalPolicy: never}
  - racing: [thread/status/changed, thread/tokenUsage/updated, account/rateLimits/updated, thread/readState/changed,
      thread/started, turn/started, turn/completed, item/started, item/completed, item/agentMessage/delta]
  - {turn: Delegate, until: turn/started}
  - {await: item/started, where: {item: {tool: spawnAgent}}}
  - {await: item/completed, where: {item: {tool: spawnAgent}}, save: {child: /item/receiverThreadIds/0}}
  - {await: item/started, where: {item: {tool: wait}}}
  - release
  - {await: turn/completed, where: {threadId: $child}, expect: {turn: {status: completed}}}
  - {await: item/completed, where: {item: {tool: wait}}}
  - {await: turn/completed, where: {threadId: $thread}}
  - model_got: {has: [Three sheep.]}
  - {call: thread/read, params: {threadId: $child}, expect: {thread: {parentThreadId: $thread}}}
  - {call: thread/turns/list, params: {threadId: $child, itemsView: full}}
  - {call: thread/list, params: {}, expect: {data: [{id: $thread}]}}
