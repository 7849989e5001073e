about: A turn without input sends the message of a failed turn again.
adapter_only: Codex's record always holds the message.
model:
  - fail: 400
  - say: Now it works.
steps:
  - thread
  - turn: Question one
  - turn: []
  - model_got: {has: [Go on from where you were, Question one]}
