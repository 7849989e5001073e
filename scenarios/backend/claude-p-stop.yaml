about: Stop ends claude-p's whole process tree, and no process has the message in its arguments.
only_on: claude-p-npm
env: {CLAUDE_CODEX_CLAUDE_P_SKIP_PERMISSIONS: "1"}
model:
  - run: trap '' TERM; ps -o args= -p $PPID > arguments; echo $PPID > parent; echo $$ > pid; exec sleep 1000
  - say: Fresh.
steps:
  - thread
  - turn: Walrus
    until: turn/started
  - await_file: pid
  - shell: grep -q -e --output-format arguments; test "$(grep -c Walrus arguments)" = 0
  - call: turn/interrupt
    params: {threadId: $thread, turnId: $turn}
  - await: turn/completed
    expect: {turn: {status: interrupted}}
  - await_exit: pid
  - await_exit: parent
  - turn: Again
    expect: {turn: {items: [{text: Fresh.}]}}
