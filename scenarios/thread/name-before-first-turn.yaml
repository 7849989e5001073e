about: A name given before the first message is kept.
model:
  - say: Hello.
steps:
  - thread
  - call: thread/name/set
    params: {threadId: $thread, name: Early}
    then: [thread/name/updated]
  - turn: Hi
  - restart
  - {call: thread/read, params: {threadId: $thread}, expect: {thread: {name: Early}}}
