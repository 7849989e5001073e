about: The older rollback drops the newest turns, and is refused during a turn.
adapter_only: Codex has dropped this method, which older Apps still call.
model:
  - say: Answer one.
  - {say: [Answer, " two."], hold: true}
  - say: Answer three.
steps:
  - thread
  - turn: Question one
  - {turn: Question two, until: item/agentMessage/delta}
  - {call: thread/rollback, params: {threadId: $thread, numTurns: 1}, error: {code: -32600}}
  - release
  - await: turn/completed
  - {call: thread/rollback, params: {threadId: $thread, numTurns: 0}, error: {code: -32600}}
  - {call: thread/rollback, params: {threadId: $thread, numTurns: 1}, expect: {thread: {turns: [{}]}}}
  - turn: Question three
  - model_got: {has: [Answer one., Question three], lacks: [Question two]}
