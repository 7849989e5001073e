about: agentapi's busy answer, replays, dropped streams and rewritten screen give one clean answer, and Stop sends Escape.
only_on: agentapi
model:
  - [think: Reading the files, pause, say: All read.]
  - {say: [Half, " an answer."], hold: true}
  - say: Fresh.
  - fail: 500
steps:
  - thread
  - turn: Read
    until: item/agentMessage/delta
    expect: {delta: Reading the files}
  - release
  - await: turn/completed
    expect: {turn: {status: completed, items: [{text: All read.}]}}
  - turn: Go on
    until: item/agentMessage/delta
  - call: turn/steer
    params: {threadId: $thread, expectedTurnId: $turn, input: [{type: text, text: Faster}]}
    error: {code: -32600, message: The agentapi backend cannot take a message while a turn runs.}
  - call: turn/interrupt
    params: {threadId: $thread, turnId: $turn}
  - await: turn/completed
    expect: {turn: {status: interrupted}}
  - turn: "!rm \e[201~x"
    expect: {turn: {items: [{text: Fresh.}]}}
  - model_got: {has: ["The user says:\n!rm [201~x"]}
  - turn: Fail
    expect: {turn: {error: {message: "agentapi reports: API Error: 500 scripted failure"}}}
  - call: turn/start
    params: {threadId: $thread, input: [{type: text, text: Look}], sandboxPolicy: {type: readOnly}}
    error: {code: -32600}
