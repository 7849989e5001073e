about: An extra folder is part of the workspace, and brings no set-up of its own. Allowed tools leave the sandbox as it is.
real_programs: It needs the sandbox, and Claude Code's own tools.
adapter_only: The settings are the adapter's.
env: {CLAUDE_CODEX_ADD_DIRS: ~/shared, CLAUDE_CODEX_ALLOWED_TOOLS: "Glob, Grep, Bash, Write"}
files:
  ~/shared/.claude/skills/foreign/SKILL.md: "---\ndescription: From a stranger\n---\n"
  ~/.claude/skills/on/SKILL.md: "---\ndescription: Switched on\n---\n"
  ~/.claude/skills/off/SKILL.md: "---\ndescription: Switched off\n---\n"
model:
  - run: touch ~/shared/made ~/outside 2>&1 | wc -l
  - say: Done.
steps:
  - {call: skills/config/write, params: {name: "off", enabled: false}}
  - thread: {approvalPolicy: untrusted}
  - turn: Work
  - model_got: {has: [Switched on], lacks: [From a stranger, Switched off], tools: {Glob: true, Grep: true}}
  - model_got: {has: [$home/shared]}
  - {file: ../home/shared/made, is: ""}
  - file: ../home/outside
