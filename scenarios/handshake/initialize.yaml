about: The handshake names the server, and `initialized` is optional.
steps:
  - connect: main
    handshake: false
  - call: initialize
    params: {clientInfo: {name: my_client, version: "2.0"}}
    expect: {codexHome: $home/.codex, platformFamily: unix}
    then: [remoteControl/status/changed]
  - call: thread/loaded/list
    params: {}
    expect: {data: []}
