about: What a process leaves behind with its output open is ended.
steps:
  - call: process/spawn
    params: {processHandle: p, command: [sh, -c, "sleep 600 & echo $! > pid; echo done"], cwd: $workspace}
  - {await: process/exited, expect: {exitCode: 0, stdout: "done\n"}}
  - await_exit: pid
