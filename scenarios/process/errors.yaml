about: A process that cannot start, or is not there, gets an error that says why.
steps:
  - {call: process/spawn, params: {processHandle: p, command: [], cwd: $workspace}, error: {code: -32600}}
  - {call: process/spawn, params: {processHandle: "", command: [sh], cwd: $workspace}, error: {code: -32600}}
  - {call: process/spawn, params: {processHandle: p, command: [no-such-program], cwd: $workspace}, error: {code: -32603}}
  - {call: process/spawn, params: {processHandle: p, command: [sh], cwd: $workspace/missing}, error: {code: -32603}}
  - {call: process/spawn, params: {processHandle: p, command: [sh], cwd: $workspace, timeoutMs: -1}, error: {code: -32602}}
  - call: process/spawn
    params: {processHandle: p, command: [sh], cwd: $workspace, size: {rows: 1, cols: 1}}
    error: {code: -32602}
  - {call: process/writeStdin, params: {processHandle: p}, error: {code: -32602}}
  - {call: process/writeStdin, params: {processHandle: p, deltaBase64: "!"}, error: {code: -32602}}
  - {call: process/resizePty, params: {processHandle: p, size: {rows: 0, cols: 1}}, error: {code: -32602}}
  - {call: process/kill, params: {processHandle: p}, error: {code: -32600}}
  - {call: process/kill, params: {}, error: {code: -32600}}
