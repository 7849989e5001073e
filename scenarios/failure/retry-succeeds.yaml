about: A failed call is tried again, and the client hears of it.
retries: 1
model:
  - fail: 500
  - say: At last.
steps:
  - thread
  - turn: Hi
    until: error
    expect: {willRetry: true, error: {message: Reconnecting... 1/1}}
  - await: turn/completed
    expect: {turn: {status: completed}}
