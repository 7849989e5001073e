about: The user stops one background subagent and Claude another. A working one takes no messages, and outlives an interrupt of its parent.
adapter_only: Codex lets a client talk to a subagent.
model:
  - [pause, {agent: Count the sheep, background: true}]
  - [to: Count the sheep, run: echo $$ > sheep.pid; exec sleep 600]
  - [pause, {agent: Count the goats, background: true}]
  - [to: Count the goats, run: echo $$ > goats.pid; exec sleep 600]
  - {say: [Both, " count."], hold: true}
  - stop_agent
  - {say: [Both, " stopped."], hold: true}
steps:
  - thread: {approvalPolicy: never, sandbox: danger-full-access}
  - racing: [thread/tokenUsage/updated, item/started, item/completed]
  - {turn: Delegate, until: turn/started}
  - release
  - {await: thread/started, save: {sheep: /thread/id}}
  - {await: turn/started, save: {counting: /turn/id}}
  - await_file: sheep.pid
  - release
  - {await: thread/started, save: {goats: /thread/id}}
  - await: item/agentMessage/delta
  - await_file: goats.pid
  - {call: turn/interrupt, params: {threadId: $thread, turnId: $turn}, then: [turn/completed]}
  - shell: kill -0 $(cat sheep.pid) $(cat goats.pid)
  - {call: turn/start, params: {threadId: $sheep, input: [{type: text, text: Faster}]}, error: {code: -32600}}
  - racing: [thread/tokenUsage/updated, thread/status/changed, turn/started, turn/completed, item/started, item/completed,
      item/agentMessage/delta]
  - {call: turn/interrupt, params: {threadId: $sheep, turnId: $counting}}
  - {await: turn/completed, where: {threadId: $sheep}, expect: {turn: {status: interrupted}}}
  - await_exit: sheep.pid
  # Claude hears of it in a turn of its own.
  - {await: item/completed, where: {item: {tool: closeAgent}}}
  - {await: turn/completed, expect: {threadId: $goats, turn: {status: interrupted}}}
  - await_exit: goats.pid
  - await: item/agentMessage/delta
  # Whether Claude Code would start one more turn about the goats depends on how soon they stop.
  - restart: kill
