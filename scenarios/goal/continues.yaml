about: An active goal starts turns until the model marks it complete.
model:
  - say: Answer one.
  - run: echo step
  - say: Not yet.
  - {tool: update_goal, server: codex_goal, namespace: goals, input: {status: complete}}
  - say: Shipped.
steps:
  - thread: {sandbox: danger-full-access, approvalPolicy: never}
  - turn: Question one
  - racing: [thread/goal/updated]
  - {call: thread/goal/set, params: {threadId: $thread, objective: Ship it}}
  - {await: turn/completed, where: {turn: {items: [{text: Shipped.}]}}}
  - model_got: {has: [Ship it, Not yet.]}
  - {call: thread/goal/get, params: {threadId: $thread}, expect: {goal: {status: complete}}}
