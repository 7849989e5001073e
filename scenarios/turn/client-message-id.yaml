about: A user message carries the id that its client gave it.
model:
  - say: Hello.
steps:
  - thread
  - turn: Hi
    params: {clientUserMessageId: bubble-7}
    until: item/completed
    expect: {item: {type: userMessage, clientId: bubble-7}}
  - await: turn/completed
