about: The model makes a goal with its tools, and a spent budget stops it.
model:
  - {tool: create_goal, server: codex_goal, namespace: goals, input: {objective: Ship it, token_budget: 50}}
  - run: echo step
  - {tool: get_goal, server: codex_goal, namespace: goals, input: {}}
  - say: Out of budget.
steps:
  - thread: {sandbox: danger-full-access, approvalPolicy: never}
  - racing: [thread/goal/updated]
  - turn: Make it a goal
  - {await: thread/goal/updated, expect: {goal: {status: active, tokenBudget: 50}}}
  - {await: thread/goal/updated, where: {goal: {status: budgetLimited}}}
  - model_got: {has: [budgetLimited]}
  - {call: thread/goal/get, params: {threadId: $thread}, expect: {goal: {status: budgetLimited}}}
