about: Without Claude Code the server still starts, and the turn fails saying what to do.
adapter_only: It is about Claude Code.
env:
  CLAUDE_CODEX_CLI: $scratch/no-claude
steps:
  - {call: model/list, params: {}, expect: {data: [{id: $model, isDefault: true}]}}
  - thread
  - turn: Hi
    expect: {turn: {status: failed}}
