about: Killing a shell on a terminal ends its background jobs, which have process groups of their own.
adapter_only: Codex kills the shell before it can hang up on its jobs.
steps:
  - racing: [process/outputDelta, process/exited]
  - call: process/spawn
    params: {processHandle: p, command: [bash, --norc, -i], cwd: $workspace, tty: true, timeoutMs: null}
  - call: process/writeStdin # sh -c 'echo $$ > pid; exec sleep 600' &
    params: {processHandle: p, deltaBase64: c2ggLWMgJ2VjaG8gJCQgPiBwaWQ7IGV4ZWMgc2xlZXAgNjAwJyAmCg==}
  - await_file: pid
  - {call: process/kill, params: {processHandle: p}}
  - await_exit: pid
