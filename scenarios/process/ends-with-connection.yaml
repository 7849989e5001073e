about: A process belongs to its connection, and ends with it.
steps:
  - connect: owner
  - call: process/spawn
    params: {processHandle: p, command: [sh, -c, "sleep 600 & echo $! > pid; wait"], cwd: $workspace, timeoutMs: null}
  - await_file: pid
  - connect: other
  - {call: process/kill, params: {processHandle: p}, error: {code: -32600}}
  - disconnect: owner
  - await_exit: pid
