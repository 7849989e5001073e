about: An interrupt ends the command that is running.
adapter_only: Codex leaves the command running.
model:
  - run: echo $$ > pid.txt; exec sleep 600
steps:
  - thread: {sandbox: danger-full-access}
  - turn: Start
    until: turn/started
  - await_file: pid.txt
  - call: turn/interrupt
    params: {threadId: $thread, turnId: $turn}
  - await: turn/completed
    expect: {turn: {status: interrupted}}
  - await_exit: pid.txt
