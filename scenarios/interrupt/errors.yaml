about: Interrupting needs a running turn and its right id.
model:
  - {say: [Wait, ed.], hold: true}
steps:
  - thread
  - turn: Start
    until: item/agentMessage/delta
  - call: turn/interrupt
    params: {threadId: $thread, turnId: other}
    error: {code: -32600, message: expected active turn id other but found $turn}
  - release
  - await: turn/completed
    expect: {turn: {status: completed}}
  - call: turn/interrupt
    params: {threadId: $thread, turnId: $turn}
    error: {code: -32600, message: no active turn to interrupt}
