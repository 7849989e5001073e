about: The user can approve what the automatic reviewer blocked, and Claude may then do it.
adapter_only: Codex's reviewer is a model of its own.
model:
  - [verdict: It is too risky, {run: echo b > ../denied.txt, escalate: It is outside}]
  - say: It was blocked.
  - [verdict: It is too risky, {run: echo b > ../denied.txt, escalate: It is outside}]
  - say: Done.
steps:
  - thread: {approvalsReviewer: auto_review}
  - {turn: Write outside, until: item/autoApprovalReview/completed, save: {review: /reviewId}}
  - await: turn/completed
  - file: ../denied.txt
  - {call: thread/approveGuardianDeniedAction, params: {threadId: $thread, event: {id: none}}, error: {code: -32600}}
  - {call: thread/approveGuardianDeniedAction, params: {threadId: $thread, event: {id: $review}}}
  - turn: Try again
  - {file: ../denied.txt, is: "b\n"}
