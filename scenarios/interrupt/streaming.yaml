about: An interrupt ends a streaming turn, and the next turn gets its own answer.
codex_breaks:
  items-closed: The half-streamed message never completes.
model:
  - {say: [Half, " an answer."], hold: true}
  - say: Fresh.
steps:
  - thread
  - turn: Start
    until: item/agentMessage/delta
  - call: turn/interrupt
    params: {threadId: $thread, turnId: $turn}
  - await: turn/completed
    expect: {turn: {status: interrupted}}
  - turn: Again
    expect: {turn: {status: completed, items: [{text: Fresh.}]}}
