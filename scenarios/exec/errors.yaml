about: A command that makes no sense, or cannot start, gets an error that says why.
steps:
  - {call: command/exec, params: {command: []}, error: {code: -32600}}
  - {call: command/exec, params: {command: [sh], tty: true}, error: {code: -32600}}
  - {call: command/exec, params: {command: [sh], size: {rows: 1, cols: 1}}, error: {code: -32602}}
  - {call: command/exec, params: {command: [sh], timeoutMs: 1, disableTimeout: true}, error: {code: -32602}}
  - {call: command/exec, params: {command: [sh], outputBytesCap: 1, disableOutputCap: true}, error: {code: -32602}}
  - call: command/exec
    params: {command: [sh], permissionProfile: ":read-only", sandboxPolicy: {type: dangerFullAccess}}
    error: {code: -32600}
  - call: command/exec
    params: {command: [no-such-program], sandboxPolicy: {type: dangerFullAccess}}
    error: {code: -32603}
  - {call: command/exec/write, params: {processId: p}, error: {code: -32602}}
  - {call: command/exec/resize, params: {processId: p, size: {rows: 1, cols: 1}}, error: {code: -32600}}
  - connect: stable
    capabilities: {}
  - {call: command/exec, params: {command: [sh], permissionProfile: ":read-only"}, error: {code: -32600}}
