about: The hooks that Claude Code would run are listed, and a project's once it is trusted.
adapter_only: These are Claude Code's files.
files:
  ~/.claude/settings.json: '{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "check", "timeout": 5}]}], "Notification": [{"hooks": [{"type": "command", "command": "ring"}]}]}}'
  ~/.codex/hooks.json: "{}"
  .claude/settings.json: '{"hooks": {"Stop": [{"hooks": [{"type": "prompt", "prompt": "Done?"}]}]}}'
  .claude/settings.local.json: '{"hooks": '
steps:
  - {call: hooks/list, params: {}, expect: {data: [{hooks: [{eventName: preToolUse, command: check, timeoutSec: 5}], errors: []}]}}
  - call: config/value/write
    params: {keyPath: 'projects."$workspace".trust_level', value: trusted, mergeStrategy: replace}
  - call: hooks/list
    params: {}
    expect: {data: [{hooks: [{source: user}, {source: project, eventName: stop}], errors: [{path: $workspace/.claude/settings.local.json}]}]}
