about: After a restart the picker is right without Claude Code.
adapter_only: It is about Claude Code.
env: {CLAUDE_CODEX_CLI: claude}
steps:
  - call: model/list
    params: {limit: 1}
  - restart
  - shell: mkdir -p ~/.claude-codex; echo CLAUDE_CODEX_CLI=/absent > ~/.claude-codex/runtime.env
  - call: model/list
    params: {limit: 1}
    expect: {data: [{id: opus, supportedReasoningEfforts: [{}, {}, {}, {}, {reasoningEffort: max}]}]}
