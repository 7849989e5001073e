about: The user's Claude deny and ask rules hold, and their allow rules do not widen the sandbox.
real_programs: It needs a sandbox, and Claude Code's own rules.
adapter_only: These are Claude Code's rules.
files:
  ~/.claude/settings.json: |
    {"permissions": {"allow": ["Bash(touch:*)", "Write", "Edit"], "deny": ["Bash(mkdir:*)"], "ask": ["Bash(ln:*)"]}}
model:
  - run: touch ../allowed.txt
  - run: mkdir denied
  - run: ln -s a asked
  - {run: touch ../escalated.txt, escalate: It is outside}
  - {write: ../written.txt, content: "x\n"}
  - say: Done.
steps:
  - thread
  - turn: Try them
    until: item/commandExecution/requestApproval
    expect: {commandActions: [{command: ln -s a asked}]}
  - answer: decline
  - answer: decline
  - answer: decline
  - await: turn/completed
  - file: ../allowed.txt
  - file: denied
  - file: ../escalated.txt
  - file: ../written.txt
