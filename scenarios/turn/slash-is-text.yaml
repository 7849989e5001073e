about: A prompt that looks like an agent's own command does not wipe the conversation.
model:
  - say: Noted.
  - say: Still here.
steps:
  - thread
  - turn: Remember the walrus
  - turn: /clear
  - model_got: {has: [Remember the walrus, /clear]}
