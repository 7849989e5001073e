about: Where Claude Code's settings forbid auto mode, the client is told and the user reviews.
adapter_only: It is about Claude Code's settings.
files:
  ~/.claude/settings.json: '{"permissions": {"disableAutoMode": "disable"}}'
model:
  - [verdict: allow, {run: echo a > ../outside.txt, escalate: It is outside}]
  - say: Done.
steps:
  - thread
  - {turn: Write outside, params: {approvalsReviewer: auto_review}, until: item/completed}
  - await: configWarning
  - answer: decline
  - await: turn/completed
  - file: ../outside.txt
