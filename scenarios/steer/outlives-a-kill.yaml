about: A steer that was acknowledged is in the chat after a kill, though the model never read it.
adapter_only: Codex loses it.
model:
  - {say: [Half, " done."], hold: true}
steps:
  - thread
  - {turn: Start, until: item/agentMessage/delta}
  - {call: turn/steer, params: {threadId: $thread, expectedTurnId: $turn, input: [{type: text, text: Also this}]}}
  - restart: kill
  - call: thread/items/list
    params: {threadId: $thread}
    expect: {data: [{}, {}, {item: {content: [{text: Also this}]}}]}
