about: A refused model call fails the turn with its reason, which is kept, and the next turn works.
model:
  - fail: 400
  - say: Better.
steps:
  - thread
  - turn: First
    expect: {turn: {status: failed}}
  - {call: thread/turns/list, params: {threadId: $thread}, expect: {data: [{status: failed}]}}
  - turn: Second
    expect: {turn: {status: completed}}
