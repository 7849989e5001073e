about: Codex hears of a spent budget, runs a read-only turn after a free one, writes no trust, and loses a deleted chat.
only_on: codex-proxy
model:
  - {tool: create_goal, namespace: goals, input: {objective: Ship it, token_budget: 50}}
  - run: echo one > first
  - run: sleep 0
  - say: Out of budget.
  - run: echo two > second
  - say: Denied.
steps:
  - shell: git init -q . && sed -i '/^\[projects/,$d' ~/.codex/config.toml
  - racing: [thread/goal/updated, thread/tokenUsage/updated, item/started, item/completed, item/commandExecution/outputDelta]
  - thread: {sandbox: workspace-write, approvalPolicy: never}
  - turn: Make it a goal
  - model_got: {has: [token budget is spent]}
  - {file: first, is: "one\n"}
  - {turn: Write again, params: {sandboxPolicy: {type: readOnly}}}
  - file: second
  - shell: "! grep trust_level ~/.codex/config.toml && find ~/.codex/sessions -name '*.jsonl' | grep -q ."
  - {call: thread/delete, params: {threadId: $thread}, then: [thread/deleted]}
  - shell: while find ~/.codex -name 'rollout-*' | grep -q .; do sleep 0.05; done
