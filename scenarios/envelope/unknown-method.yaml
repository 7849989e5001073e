about: An unknown method is an invalid request.
steps:
  - call: thread/levitate
    params: {}
    error: {code: -32600}
