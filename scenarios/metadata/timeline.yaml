about: The timeline is read from its end. Codex's own turn starts and ends break its schema, so only an item is read.
model:
  - [pause, say: Done.]
steps:
  - thread
  - {turn: Wait, until: item/completed}
  - {call: thread/timeline/list, params: {threadId: $thread, limit: 1}, expect: {data: [{type: item, turnId: $turn}]}}
  - {call: thread/timeline/list, params: {threadId: $thread, cursor: x}, error: {code: -32600}}
  - release
  - await: turn/completed
