about: The picker offers a catalogue's Codex models after Claude's, and a broken catalogue costs only its own.
only_on: codex-proxy
env: {CLAUDE_CODEX_RUNTIME_TYPE: "", CLAUDE_CODEX_MODELS: sonnet}
files:
  ~/.codex/model_catalog.json: "\uFEFF{\"models\": [\r\n{\"slug\": \"kimi\", \"display_name\": \"Kimi\", \"default_reasoning_level\": \"high\", \"supported_reasoning_levels\": [{\"effort\": \"high\"}]},\r\n{\"slug\": \"internal\", \"visibility\": \"hide\"}]}\r\n"
steps:
  - call: model/list
    params: {}
    expect: {data: [{id: sonnet, isDefault: true}, {id: kimi, displayName: Kimi, defaultReasoningEffort: high}, {id: $model}]}
  - shell: echo '{' > $home/.codex/model_catalog.json
  - call: model/list
    params: {}
    expect: {data: [{id: sonnet}, {id: $model}]}
  - shell: mkdir -p $home/.claude-codex && echo CLAUDE_CODEX_CODEX_MODELS=one,two > $home/.claude-codex/runtime.env
  - restart: stop
  - call: model/list
    params: {}
    expect: {data: [{id: sonnet}, {id: one}, {id: two}]}
  - shell: echo CLAUDE_CODEX_DISABLE_CODEX_PROXY=1 >> $home/.claude-codex/runtime.env
  - restart: stop
  - call: model/list
    params: {}
    expect: {data: [{id: sonnet}]}
