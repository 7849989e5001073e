about: An interrupt holds the queue, which outlives a restart and runs when it is started.
codex_breaks:
  items-closed: The half-streamed message never completes.
model:
  - {say: [Half, " done."], hold: true}
  - say: Did A.
steps:
  - thread
  - {turn: Start, until: item/agentMessage/delta}
  - racing: [thread/queue/changed]
  - {call: thread/queue/add, params: {threadId: $thread, clientUserMessageId: a, input: [{type: text, text: Task A}]}}
  - {call: turn/interrupt, params: {threadId: $thread, turnId: $turn}, then: [turn/completed]}
  - restart
  - {call: thread/queue/list, params: {threadId: $thread}, expect: {data: [{clientUserMessageId: a}]}}
  - {call: thread/resume, params: {threadId: $thread, excludeTurns: true}, then: [thread/goal/cleared]}
  - {call: thread/queue/start, params: {threadId: $thread}}
  - {await: turn/completed, expect: {turn: {items: [{text: Did A.}]}}}
