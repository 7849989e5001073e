about: Even a server that is killed leaves none of a process group behind.
adapter_only: Codex leaves all but the group's leader running.
steps:
  - call: process/spawn
    params: {processHandle: p, command: [sh, -c, "sleep 600 & echo $! > pid; wait"], cwd: $workspace, timeoutMs: null}
  - await_file: pid
  - restart: kill
  - await_exit: pid
