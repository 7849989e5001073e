about: Under auto_review Claude's auto mode allows or blocks a command that leaves the sandbox, and the user is asked when it cannot judge.
adapter_only: Codex's reviewer is a model of its own.
model:
  - [verdict: allow, {run: echo a > ../allowed.txt, escalate: It is outside}]
  - [verdict: It is too risky, {run: echo b > ../denied.txt, escalate: It is outside}]
  - {run: echo c > ../asked.txt, escalate: It is outside}
  - say: Done.
steps:
  - thread: {approvalsReviewer: auto_review}
  - {turn: Write outside, until: item/autoApprovalReview/completed, expect: {review: {status: denied, rationale: It is too risky}}}
  - {await: item/commandExecution/requestApproval, expect: {commandActions: [{command: echo c > ../asked.txt}]}}
  - answer: accept
  - await: turn/completed
  - {file: ../allowed.txt, is: "a\n"}
  - file: ../denied.txt
  - {file: ../asked.txt, is: "c\n"}
