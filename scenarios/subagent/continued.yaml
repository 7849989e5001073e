about: A message sets a finished subagent to work again, in the thread that it had.
adapter_only: Codex starts no turn when an agent ends.
model:
  - agent: Count the sheep
  - [to: Count the sheep, say: Three sheep.]
  - tell_agent: Now the goats
  - say: It counts again.
  - [to: Count the sheep, pause, say: Two goats.]
  - say: Five in all.
steps:
  - thread
  - {turn: Delegate, until: turn/started}
  - {await: thread/started, save: {child: /thread/id}}
  - {await: item/completed, where: {item: {tool: sendInput}}, expect: {item: {prompt: Now the goats, receiverThreadIds: [$child]}}}
  - await: turn/completed
  - release
  - {await: turn/completed, where: {threadId: $thread}}
  - {call: thread/turns/list, params: {threadId: $child}, expect: {data: [{items: [{}, {text: Two goats.}]}, {}]}}
