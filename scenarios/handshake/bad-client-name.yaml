about: A client name that cannot go in a header is refused, and the client may try again.
steps:
  - connect: main
    handshake: false
  - call: initialize
    params: {clientInfo: {name: "two\nlines", version: "1"}}
    error: {code: -32600}
  - call: initialize
    params: {clientInfo: {name: one_line, version: "1"}}
    then: [remoteControl/status/changed]
