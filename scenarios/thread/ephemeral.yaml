about: An ephemeral thread remembers its turns, but has no history to read and leaves nothing behind.
model:
  - say: Noted.
  - say: A walrus.
steps:
  - thread: {ephemeral: true}
  - turn: Remember the walrus
  - turn: What was it?
  - model_got: {has: [Remember the walrus, Noted., What was it?]}
  - {call: thread/list, params: {}, expect: {data: []}}
  - {call: thread/read, params: {threadId: $thread, includeTurns: true}, error: {code: -32600}}
  - {call: thread/turns/list, params: {threadId: $thread}, error: {code: -32600}}
  - restart
  - {call: thread/resume, params: {threadId: $thread}, error: {code: -32600}}
