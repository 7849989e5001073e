about: A name is trimmed, announced and kept, and may not be blank.
model:
  - say: Hello.
steps:
  - thread
  - turn: Hi
  - call: thread/name/set
    params: {threadId: $thread, name: "  Café's \"plan\" 🦀 "}
    then: [thread/name/updated]
  - {call: thread/name/set, params: {threadId: $thread, name: " "}, error: {code: -32600}}
  - restart
  - {call: thread/list, params: {}, expect: {data: [{name: "Café's \"plan\" 🦀"}]}}
