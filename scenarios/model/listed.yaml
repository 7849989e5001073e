about: The user's list is the picker, an alias gets its model's efforts and runs that model, and efforts can be renamed.
adapter_only: These are the adapter's settings.
env:
  CLAUDE_CODEX_MODELS: '["mine", {"id": "small", "sdkModel": "haiku", "displayName": "Small"}, "sonnet-1m"]'
  CLAUDE_CODEX_MODEL_ALIASES: '{"mine": "claude-opus-5-6"}'
  CLAUDE_CODEX_EFFORT_ALIASES: '{"xhigh": "max"}'
  CLAUDE_CODEX_DEFAULT_MODEL: small
  CLAUDE_CODEX_DEFAULT_EFFORT: high
model:
  - say: One.
  - say: Two.
steps:
  - call: model/list
    params: {}
    expect:
      data:
        - {id: mine, supportedReasoningEfforts: [{}, {}, {}, {}, {reasoningEffort: max}]}
        - {id: small, displayName: Small, isDefault: true, defaultReasoningEffort: high}
        - {id: sonnet-1m, isDefault: false}
  - call: config/read
    params: {}
    expect: {config: {model: small, model_reasoning_effort: high}}
  - thread
  - turn: First
  - model_got: {model: haiku, effort: high}
  - turn: Second
    params: {model: mine, effort: xhigh}
  - model_got: {model: opus, effort: max}
