about: A turn that is held up in one thread does not hold up another, and neither sees the other's text.
model:
  - {say: [Slow, " one."], hold: true}
  - say: Quick one.
steps:
  - thread: {}
    save: {slow: /thread/id}
  - turn: Secret of the first
    until: item/agentMessage/delta
  - thread
  - turn: The second
  - model_got: {has: [The second], lacks: [Secret of the first]}
  - release
  - await: turn/completed
    expect: {threadId: $slow, turn: {items: [{text: Slow one.}]}}
