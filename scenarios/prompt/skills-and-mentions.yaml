about: A skill that the user names reaches the model whole, and a mention by its path.
files:
  .agents/skills/shear/SKILL.md: "---\nname: shear\ndescription: Shears sheep.\n---\nStart at the belly.\n"
model:
  - say: Shorn.
steps:
  - thread
  - turn:
      - {type: text, text: Use it on farm/flock.txt}
      - {type: skill, name: shear, path: $workspace/.agents/skills/shear/SKILL.md}
      - {type: mention, name: flock.txt, path: $workspace/farm/flock.txt}
  - model_got: {has: [Start at the belly.]}
  - model_got: {has: [farm/flock.txt]}
