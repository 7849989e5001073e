about: Before the handshake, a request is refused, but a malformed one is reported as that first.
steps:
  - connect: main
    handshake: false
  - call: thread/list
    params: {}
    error: {code: -32600, message: Not initialized}
  - call: thread/read
    params: {}
    error: {code: -32600, message: "Invalid request: missing field `threadId`"}
