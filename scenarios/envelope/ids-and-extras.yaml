about: A reply keeps its id's type, and `jsonrpc` and unknown params are ignored.
steps:
  - send: {id: "7", method: thread/loaded/list, params: {}, jsonrpc: "2.0"}
  - await: "7"
  - send: {id: -9007199254740993, method: thread/loaded/list, params: {novel: true}}
  - await: -9007199254740993
    expect: {result: {data: []}}
