about: Without a sandbox a command asks, or is refused under `never`, and the user is told the fix once.
adapter_only: Codex brings its own bubblewrap.
model:
  - run: touch asked.txt
  - say: Declined.
  - run: touch refused.txt
  - say: Refused.
steps:
  - thread
  - turn: Touch it
    until: item/commandExecution/requestApproval
  - answer: decline
  - await: turn/completed
  - turn: Again
    params: {approvalPolicy: never}
  - model_got: {has: [Again, Commands cannot be sandboxed here]}
  - file: asked.txt
  - file: refused.txt
