about: A paused goal is kept across a restart, changed field by field, and cleared.
model:
  - say: Answer one.
steps:
  - thread
  - turn: Question one
  - {call: thread/goal/set, params: {threadId: $thread, status: paused}, error: {code: -32600}}
  - {call: thread/goal/set, params: {threadId: $thread, objective: " "}, error: {code: -32600}}
  - {call: thread/goal/set, params: {threadId: $thread, objective: Ship it, tokenBudget: 0}, error: {code: -32600}}
  - {call: thread/goal/set, params: {threadId: $thread, objective: Ship it, status: paused, tokenBudget: 500}, then: [thread/goal/updated]}
  - {call: thread/goal/set, params: {threadId: $thread, objective: Ship it soon}, expect: {goal: {tokenBudget: 500}}, then: [thread/goal/updated]}
  - {call: thread/goal/set, params: {threadId: $thread, tokenBudget: null}, expect: {goal: {tokenBudget: null}}, then: [thread/goal/updated]}
  - restart
  - {call: thread/goal/get, params: {threadId: $thread}, expect: {goal: {objective: Ship it soon, status: paused}}}
  - {call: thread/resume, params: {threadId: $thread, excludeTurns: true}, then: [thread/goal/updated]}
  - {call: thread/goal/clear, params: {threadId: $thread}, expect: {cleared: true}, then: [thread/goal/cleared]}
  - {call: thread/goal/clear, params: {threadId: $thread}, expect: {cleared: false}}
  - thread: {ephemeral: true}
  - {call: thread/goal/set, params: {threadId: $thread, objective: Ship it}, error: {code: -32600}}
