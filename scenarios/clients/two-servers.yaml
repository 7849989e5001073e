about: A second server on the same home can read a thread, but not take it from the first.
model:
  - say: Hello.
steps:
  - thread
  - turn: Hi
  - connect: other
    server: second
  - {call: thread/list, params: {}, expect: {data: [{id: $thread, status: {type: notLoaded}}]}}
  - call: thread/resume
    params: {threadId: $thread, excludeTurns: true}
    error: {code: -32600, message: thread $thread already has an active writer}
