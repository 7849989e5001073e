about: Once the user trusts a project, its hooks and its rules take effect.
real_programs: It needs Claude Code's own loading of projects.
adapter_only: These are Claude Code's files.
files:
  CLAUDE.md: Mind the project's rule.
  .claude/settings.json: '{"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "touch hook.txt"}]}]}}'
  .codex/rules/a.rules: prefix_rule(["touch"])
model:
  - run: touch ../rule.txt
  - say: Done.
steps:
  - call: config/value/write
    params: {keyPath: 'projects."$workspace".trust_level', value: trusted, mergeStrategy: replace}
  - thread: {approvalPolicy: never}
  - turn: Work
  - model_got: {has: [Mind the project's rule]}
  - {file: hook.txt, is: ""}
  - {file: ../rule.txt, is: ""}
