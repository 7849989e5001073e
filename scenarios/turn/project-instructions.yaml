about: A project's instruction file reaches the model.
files:
  AGENTS.md: "Call the user Captain.\n"
  CLAUDE.md: "Call the user Captain.\n"
model:
  - say: Aye.
steps:
  - thread
  - turn: Report
  - model_got: {has: [Call the user Captain.]}
