about: A model that Claude Code does not offer has its own efforts before any turn, and a chat's model does not join the picker.
adapter_only: It is about Claude Code.
real_programs: Only real Claude Code reports the model that it was started with.
env: {CLAUDE_CODEX_DEFAULT_MODEL: claude-sonnet-4-5}
model:
  - say: Hello.
steps:
  - call: model/list
    params: {limit: 1}
    expect: {data: [{id: claude-sonnet-4-5, supportedReasoningEfforts: [], defaultReasoningEffort: none}]}
  - thread: {model: vendor/model-1}
  - turn: Hi
  - call: model/list
    params: {cursor: "4"}
    expect: {data: [{id: haiku}]}
