about: A rules file that cannot be evaluated makes every command ask, and the reason names its line.
adapter_only: Codex evaluates all of Starlark.
files:
  ~/.codex/rules/a.rules: |
    for name in ["touch"]:
        prefix_rule(pattern = [name], decision = "forbidden")
model:
  - run: touch a.txt
  - say: Declined.
steps:
  - thread: {sandbox: danger-full-access}
  - turn: Touch it
    until: item/commandExecution/requestApproval
  - answer: decline
  - await: turn/completed
  - file: a.txt
