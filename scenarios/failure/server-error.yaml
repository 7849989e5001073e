about: A server error that is not retried fails the turn with its own code.
model:
  - fail: 500
steps:
  - thread
  - turn: Hi
    expect: {turn: {status: failed, error: {codexErrorInfo: internalServerError}}}
