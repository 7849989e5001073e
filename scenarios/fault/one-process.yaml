about: Ten reconnects leave a thread its one Claude Code, and none is left after an archive, an exit or a kill.
adapter_only: It is about Claude Code.
env: {CLAUDE_CODEX_CLI: $home/cli}
files:
  ~/cli: |
    #!/bin/sh
    echo $$ | tee pid >> all
    exec claude "$@"
model:
  - say: One.
  - say: Two.
  - say: Three.
  - say: Four.
steps:
  - shell: chmod +x ~/cli
  - thread
  - turn: First
  - racing: [thread/tokenUsage/updated, thread/goal/cleared]
  - &leave {disconnect: main}
  - &return {connect: main}
  - &resume {call: thread/resume, params: {threadId: $thread, excludeTurns: true}}
  - *leave
  - *return
  - *resume
  - *leave
  - *return
  - *resume
  - *leave
  - *return
  - *resume
  - *leave
  - *return
  - *resume
  - *leave
  - *return
  - *resume
  - *leave
  - *return
  - *resume
  - *leave
  - *return
  - *resume
  - *leave
  - *return
  - *resume
  - *leave
  - *return
  - *resume
  - turn: Second
  - shell: test $(wc -l < all) = 1
  - {call: thread/archive, params: {threadId: $thread}, then: [thread/archived]}
  - await_exit: pid
  - thread
  - turn: Third
  - restart
  - await_exit: pid
  - thread
  - turn: Fourth
  - restart: kill
  - await_exit: pid
