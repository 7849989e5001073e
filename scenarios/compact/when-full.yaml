about: A context that the last call filled is compacted at the start of the next turn.
model:
  - [tokens: 990000, say: Answer one.]
  - summary: In short.
  - say: Answer two.
steps:
  - thread
  - turn: Question one
  - racing: [thread/tokenUsage/updated, account/rateLimits/updated]
  - turn: Question two
  - model_got: {has: [In short.]}
