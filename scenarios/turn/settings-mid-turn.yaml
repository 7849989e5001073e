about: Only the running turn's settings can be changed, and the thread's stay as they are.
model:
  - {say: [Half, " done."], hold: true}
steps:
  - thread
  - {turn: Start, until: item/agentMessage/delta}
  - {call: turn/settings/update, params: {threadId: $thread, turnId: none, approvalsReviewer: user}, expect: {status: targetUnavailable}}
  - {call: turn/settings/update, params: {threadId: $thread, turnId: $turn, approvalsReviewer: user}, expect: {status: applied}}
  - release
  - await: turn/completed
  - {call: turn/settings/update, params: {threadId: $thread, turnId: $turn, approvalsReviewer: user}, expect: {status: targetUnavailable}}
