about: A steer that an interrupt overtakes stays in the chat, and reaches the model with the next message.
adapter_only: Codex drops it.
model:
  - {say: [Half, " done."], hold: true}
  - say: Both.
steps:
  - thread
  - {turn: Start, until: item/agentMessage/delta}
  - {call: turn/steer, params: {threadId: $thread, expectedTurnId: $turn, input: [{type: text, text: Also this}]}}
  - {call: turn/interrupt, params: {threadId: $thread, turnId: $turn}, then: [turn/completed]}
  - turn: Go on
  - model_got: {has: [Also this, Go on]}
