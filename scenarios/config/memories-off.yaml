about: Without the switch the App is offered no Memories, and a chat's mode cannot be set.
adapter_only: It is about Claude Code.
steps:
  - call: experimentalFeature/list
    params: {}
    expect: {data: []}
  - thread
  - call: thread/memoryMode/set
    params: {threadId: $thread, mode: disabled}
    error: {code: -32600}
