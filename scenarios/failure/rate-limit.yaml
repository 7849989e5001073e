about: A rate limit fails the turn.
model:
  - fail: 429
steps:
  - thread
  - turn: Hi
    expect: {turn: {status: failed}}
