about: A fork needs a stored thread and one of its finished turns.
model:
  - say: Answer one.
  - {say: [Half, " done."], hold: true}
steps:
  - {call: thread/fork, params: {threadId: 00000000-0000-7000-8000-000000000000}, error: {code: -32600}}
  - thread
  - {call: thread/fork, params: {threadId: $thread}, error: {code: -32600}}
  - turn: Question one
  - {call: thread/fork, params: {threadId: $thread, excludeTurns: true, lastTurnId: $turn, beforeTurnId: $turn}, error: {code: -32600}}
  - {call: thread/fork, params: {threadId: $thread, excludeTurns: true, lastTurnId: none}, error: {code: -32600}}
  - {call: thread/fork, params: {threadId: $thread, excludeTurns: true, beforeTurnId: none}, error: {code: -32600}}
  - {turn: Question two, until: item/agentMessage/delta}
  - {call: thread/fork, params: {threadId: $thread, excludeTurns: true, lastTurnId: $turn}, error: {code: -32600}}
  - release
  - await: turn/completed
