about: A thread cannot start on a provider that the server does not have.
steps:
  - call: thread/start
    params: {modelProvider: nowhere}
    error: {code: -32600}
