about: A stored thread is read without loading it, with or without its turns.
model:
  - say: Hello.
steps:
  - thread
  - turn: Hi
  - restart
  - call: thread/read
    params: {threadId: $thread}
    expect: {thread: {preview: Hi, status: {type: notLoaded}, turns: []}}
  - call: thread/read
    params: {threadId: $thread, includeTurns: true}
    expect: {thread: {turns: [{status: completed, items: [{type: userMessage}, {text: Hello.}]}]}}
  - {call: thread/loaded/list, params: {}, expect: {data: []}}
