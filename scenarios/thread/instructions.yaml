about: A thread's developer instructions reach the model, and its base instructions replace the agent's own.
model:
  - say: Aye.
steps:
  - thread: {baseInstructions: You are a lighthouse keeper., developerInstructions: Answer in one word.}
  - turn: Report
  - model_got: {has: [You are a lighthouse keeper., Answer in one word., Report]}
