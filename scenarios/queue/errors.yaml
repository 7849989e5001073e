about: The queue refuses what it does not hold, and an ephemeral thread has none.
model:
  - say: Did A.
steps:
  - thread
  - racing: [thread/queue/changed, 2]
  - send: {id: 2, method: thread/queue/add, params: {threadId: $thread, clientUserMessageId: a, input: [{type: text, text: Task A}]}}
  - await: turn/completed
  - await: 2
  - {call: thread/queue/start, params: {threadId: $thread}, error: {code: -32600}}
  - {call: thread/queue/start, params: {threadId: $thread, queuedSubmissionId: none}, error: {code: -32600}}
  - {call: thread/queue/update, params: {threadId: $thread, queuedSubmissionId: none, input: [{type: text, text: A}]}, error: {code: -32600}}
  - {call: thread/queue/delete, params: {threadId: $thread, queuedSubmissionId: none}, expect: {deleted: false}}
  - {call: thread/queue/reorder, params: {threadId: $thread, queuedSubmissionIds: [none]}, error: {code: -32600}}
  - {call: thread/queue/add, params: {threadId: $thread, clientUserMessageId: b, input: []}, error: {}}
  - {call: thread/queue/list, params: {threadId: 00000000-0000-7000-8000-000000000000}, error: {}}
  - thread: {ephemeral: true}
  - {call: thread/queue/add, params: {threadId: $thread, clientUserMessageId: c, input: [{type: text, text: C}]}, error: {code: -32600}}
