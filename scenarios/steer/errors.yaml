about: Steering needs a running turn and its right id, in the words that the App matches.
model:
  - {say: [Wait, ed.], hold: true}
steps:
  - thread
  - call: turn/steer
    params: {threadId: $thread, expectedTurnId: none, input: [{type: text, text: Hi}]}
    error: {code: -32600, message: no active turn to steer}
  - turn: Start
    until: item/agentMessage/delta
  - call: turn/steer
    params: {threadId: $thread, expectedTurnId: other, input: [{type: text, text: Hi}]}
    error: {code: -32600, message: "expected active turn id `other` but found `$turn`"}
  - release
  - await: turn/completed
