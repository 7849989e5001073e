about: The mock backend streams a message back, waits, fails and fills in a schema, and refuses what it lacks.
only_on: mock-route
steps:
  - thread
  - turn: Two words
    expect: {turn: {items: [{text: "Mock answer to: Two words"}]}}
  - turn: mock wait
    until: item/agentMessage/delta
  - call: turn/steer
    params: {threadId: $thread, expectedTurnId: $turn, input: [{type: text, text: Go on}]}
    then: [turn/completed]
  - turn: mock fail
    expect: {turn: {status: failed}}
  - turn: Title
    params: {outputSchema: {type: object, properties: {title: {type: string}}}}
    expect: {turn: {items: [{text: '{"title":"Mock"}'}]}}
  - call: thread/compact/start
    params: {threadId: $thread}
    error: {code: -32600, message: The mock backend cannot compact a chat.}
  - call: review/start
    params: {threadId: $thread, target: {type: custom, instructions: Look}}
    error: {code: -32600, message: The mock backend cannot review code.}
