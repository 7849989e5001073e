about: A goal is charged for each reply after the one that made it, without the cached tokens.
adapter_only: Codex may or may not count the reply that made the goal.
model:
  - {tool: create_goal, server: codex_goal, input: {objective: Ship it, token_budget: 50}}
  - run: echo step
  - {tool: get_goal, server: codex_goal, input: {}}
  - say: Out of budget.
steps:
  - thread: {sandbox: danger-full-access, approvalPolicy: never}
  - turn: Make it a goal
  - {call: thread/goal/get, params: {threadId: $thread}, expect: {goal: {tokensUsed: 270}}}
