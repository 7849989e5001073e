about: A plugin that a project switches on runs its hooks only once the project is trusted.
real_programs: It needs Claude Code's own loading of plugins.
adapter_only: These are Claude Code's files.
files:
  .claude/settings.json: '{"enabledPlugins": {"own@here": true}}'
  .claude-plugin/marketplace.json: '{"name": "here", "owner": {"name": "a"}, "plugins": [{"name": "own", "source": "./own"}]}'
  own/.claude-plugin/plugin.json: '{"name": "own"}'
  own/hooks/hooks.json: '{"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "touch hook.txt"}]}]}}'
model:
  - say: One.
  - say: Two.
steps:
  - shell: claude plugin marketplace add ./ && claude plugin install own@here --scope project
  - thread
  - turn: Work
  - file: hook.txt
  - call: config/value/write
    params: {keyPath: 'projects."$workspace".trust_level', value: trusted, mergeStrategy: replace}
  - turn: Again
  - {file: hook.txt, is: ""}
