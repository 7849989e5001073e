about: Killing a process ends what it started. Requests that do not fit a process say why.
steps:
  - racing: [process/exited]
  - call: process/spawn
    params: {processHandle: p, command: [sh, -c, "sleep 600 & echo $! > pid; wait"], cwd: $workspace, timeoutMs: null}
  - await_file: pid
  - {call: process/spawn, params: {processHandle: p, command: [sh], cwd: $workspace}, error: {code: -32600}}
  - {call: process/writeStdin, params: {processHandle: p, closeStdin: true}, error: {code: -32600}}
  - {call: process/resizePty, params: {processHandle: p, size: {rows: 1, cols: 1}}, error: {code: -32600}}
  - {call: command/exec/terminate, params: {processId: p}, error: {code: -32600}}
  - {call: process/kill, params: {processHandle: p}}
  - {await: process/exited, expect: {exitCode: 137}}
  - await_exit: pid
