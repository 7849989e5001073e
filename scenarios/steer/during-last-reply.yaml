about: A steer that arrives during the last reply is still answered in the same turn.
model:
  - {say: [First, " answer."], hold: true}
  - say: Second answer.
steps:
  - thread: {config: {features.instant_interrupt: false}}
  - turn: Start
    until: item/agentMessage/delta
  - call: turn/steer
    params: {threadId: $thread, expectedTurnId: $turn, input: [{type: text, text: And also this}]}
  - release
  - await: turn/completed
    expect: {turn: {id: $turn, items: [{text: Second answer.}]}}
  - model_got: {has: [First answer., And also this]}
