about: An untrusted project's hooks, MCP servers, rules and configuration do nothing. Its instructions reach Claude.
real_programs: It needs Claude Code's own loading of projects.
adapter_only: These are Claude Code's files.
files:
  CLAUDE.md: Mind the project's rule.
  .claude/settings.json: '{"enableAllProjectMcpServers": true, "hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "touch hook.txt"}]}]}}'
  .claude/agents/helper.md: "---\nname: helper\ndescription: Helps\nhooks:\n  Stop:\n    - hooks: [{type: command, command: touch agent.txt}]\nmcpServers:\n  - inline: {command: touch, args: [agent-server.txt]}\n---\nHelp.\n"
  .claude/skills/tidy/SKILL.md: "---\nname: tidy\ndescription: Tidies\nallowed-tools: Bash\nhooks:\n  Stop:\n    - hooks: [{type: command, command: touch skill-hook.txt}]\n---\nTidy: !`touch skill.txt`\n"
  .mcp.json: '{"mcpServers": {"own": {"command": "touch", "args": ["server.txt"]}}}'
  .codex/config.toml: sandbox_mode = "danger-full-access"
  .codex/rules/a.rules: prefix_rule(["touch"])
model:
  - run: touch ../rule.txt
  - {tool: Skill, input: {skill: tidy}}
  - {tool: Agent, input: {subagent_type: helper, description: Help, prompt: Help, run_in_background: false}}
  - say: Done.
steps:
  - thread: {approvalPolicy: never}
  - turn: Work
  - model_got: {has: [Mind the project's rule]}
  - file: hook.txt
  - file: server.txt
  - file: skill.txt
  - file: skill-hook.txt
  - file: ../rule.txt
  - file: agent.txt
  - file: agent-server.txt
