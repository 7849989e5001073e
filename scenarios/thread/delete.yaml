about: A deleted thread is gone from every list and cannot be read.
model:
  - say: Hello.
steps:
  - thread
  - turn: Hi
  - {call: thread/delete, params: {threadId: $thread}, then: [thread/deleted]}
  - {call: thread/list, params: {}, expect: {data: []}}
  - {call: thread/list, params: {archived: true}, expect: {data: []}}
  - {call: thread/read, params: {threadId: $thread}, error: {code: -32600}}
