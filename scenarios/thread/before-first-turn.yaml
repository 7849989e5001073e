about: A thread without a message is loaded, but not listed and not kept.
steps:
  - thread
  - {call: thread/loaded/list, params: {}, expect: {data: [$thread]}}
  - {call: thread/list, params: {}, expect: {data: []}}
  - {call: thread/read, params: {threadId: $thread}, expect: {thread: {status: {type: idle}}}}
  - {call: thread/turns/list, params: {threadId: $thread}, error: {code: -32600}}
  - {call: thread/resume, params: {threadId: $thread, excludeTurns: true}, error: {code: -32600}}
  - restart
  - {call: thread/read, params: {threadId: $thread}, error: {code: -32600}}
