about: A rule allows a command out of the sandbox, forbids one inside a compound line, or asks.
real_programs: It needs a sandbox.
files:
  ~/.codex/rules/a.rules: |
    prefix_rule(pattern = ["touch"], decision = "allow")
    prefix_rule(pattern = ["touch", "banned"], decision = "forbidden", justification = "Never this one")
    prefix_rule(pattern = ["mkdir"], decision = "prompt")
model:
  - run: touch ../allowed
  - run: touch first && touch banned
  - say: Forbidden.
  - run: mkdir asked
  - say: Declined.
steps:
  - thread
  - turn: Touch them
  - model_got: {has: [Never this one]}
  - {file: ../allowed, is: ""}
  - file: first
  - turn: Make it
    params: {permissions: ":danger-full-access"}
    until: item/commandExecution/requestApproval
  - answer: decline
  - await: turn/completed
  - file: asked
