about: One of the user's Claude Code commands runs, typed or picked as a skill, and @file is read.
adapter_only: These are Claude Code's commands.
files:
  ~/.claude/commands/greet.md: Say hello to $ARGUMENTS.
  flock.txt: "three walruses\n"
model:
  - say: Hello, Ada.
  - say: Hello, Bob.
  - say: Those are no sheep.
steps:
  - thread
  - turn: /greet Ada
  - model_got: {has: [Say hello to Ada.]}
  - turn: "[$greet]($home/.claude/commands/greet.md) Bob"
  - model_got: {has: [Say hello to Bob.]}
  - turn: What is in @flock.txt
  - model_got: {has: [three walruses]}
