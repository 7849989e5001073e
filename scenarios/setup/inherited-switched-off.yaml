about: Another Claude Code folder's instructions and skills reach a chat. Without their switches, nothing else of it does.
real_programs: It needs Claude Code's own hooks, rules and subagents.
adapter_only: These are Claude Code's files.
env: {CLAUDE_CODEX_CLAUDE_CONFIG_DIR: ~/main}
files:
  ~/main/CLAUDE.md: Write in French.
  ~/main/rules/style/tabs.md: Indent with tabs.
  ~/main/skills/bake/SKILL.md: "---\ndescription: Bakes bread\n---\n"
  ~/main/agents/poet.md: "---\nname: poet\ndescription: Rhymes well\n---\nYou are a poet.\n"
  ~/main/settings.json: |
    {"permissions": {"deny": ["Bash"]}, "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch hook.txt"}]}]}}
model:
  - run: touch made
  - say: Done.
steps:
  - thread
  - turn: Work
  - model_got: {has: [Write in French., Indent with tabs., Bakes bread], lacks: [Rhymes well]}
  - {file: made, is: ""}
  - file: hook.txt
