about: After a restart the model still has the earlier turns.
model:
  - say: Noted.
  - say: A walrus.
steps:
  - thread
  - turn: Remember the walrus
  - restart
  - {call: turn/start, params: {threadId: $thread, input: [{type: text, text: Too soon}]}, error: {code: -32600}}
  - {call: thread/resume, params: {threadId: $thread, excludeTurns: true}, then: [thread/goal/cleared]}
  - turn: What was it?
  - model_got: {has: [Remember the walrus, Noted., What was it?], lacks: [Too soon]}
