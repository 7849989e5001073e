about: What a process leaves behind with its output open is ended, and the exit says so.
steps:
  - call: process/spawn
    params: {processHandle: p, command: [sh, -c, "sleep 600 & echo $! > pid; echo done"], cwd: $workspace}
  - {await: process/exited, expect: {exitCode: 0, stdout: "done\n", outputDrainTimedOut: true}}
  - await_exit: pid
