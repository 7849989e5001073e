about: A queued message is there after a kill, and waits until it is started.
adapter_only: It is about the adapter's own store.
model:
  - {say: [Half, " done."], hold: true}
steps:
  - thread
  - {turn: Start, until: item/agentMessage/delta}
  - {call: thread/queue/add, params: {threadId: $thread, clientUserMessageId: a, input: [{type: text, text: Next}]}, then: [thread/queue/changed]}
  - restart: kill
  - {call: thread/resume, params: {threadId: $thread, excludeTurns: true}, then: [thread/goal/cleared]}
  - {call: thread/queue/list, params: {threadId: $thread}, expect: {data: [{clientUserMessageId: a}]}}
