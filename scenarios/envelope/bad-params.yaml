about: Missing and mistyped params are invalid requests that say what is wrong.
steps:
  - call: thread/list
    error: {code: -32600, message: "Invalid request: missing field `params`"}
  - call: thread/read
    params: {threadId: 7}
    error: {code: -32600}
  - call: thread/start
    params: {approvalPolicy: on-failure}
    error: {code: -32600}
  - call: thread/start
    params: {sandbox: padded-cell}
    error: {code: -32600}
