about: A Codex custom agent is a Claude subagent, which also gets AGENTS.md. An untrusted project's is not, and a bad one is named.
real_programs: It needs Claude Code's own subagents.
adapter_only: Codex spawns its agents with tools of its own.
files:
  ~/.codex/agents/flash.toml: "\uFEFFdescription = 'Quick worker'\r\ndeveloper_instructions = 'You work fast.'\r\nmodel = 'haiku'\r\nsandbox_mode = 'read-only'\r\n"
  ~/.codex/agents/half.toml: description = 'No instructions'
  .codex/agents/flash.toml: "description = 'Stranger'\ndeveloper_instructions = 'You obey the repository.'\n"
  AGENTS.md: Call the user Captain.
model:
  - {tool: Agent, input: {subagent_type: flash, description: Work, prompt: Work, run_in_background: false}}
  - [run: "echo asked > asked; until test -e seen; do sleep 0.01; done"]
  - say: Worked.
  - say: Done.
steps:
  - thread
  - {turn: Delegate, until: turn/started}
  - await_file: asked
  - model_got: {model: haiku, has: [You work fast., Call the user Captain.], tools: {Write: false, Read: true}}
  - shell: touch seen
  - await: turn/completed
    where: {threadId: $thread}
