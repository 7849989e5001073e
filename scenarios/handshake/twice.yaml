about: A second handshake is refused, and the first still holds.
steps:
  - call: initialize
    params: {clientInfo: {name: again, version: "1"}}
    error: {code: -32600, message: Already initialized}
  - call: thread/loaded/list
    params: {}
