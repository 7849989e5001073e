about: The codex route hands the server over to real Codex.
only_on: codex-proxy
env: {CLAUDE_CODEX_RUNTIME_TYPE: codex}
steps:
  - call: config/read
    params: {}
    expect: {config: {model_provider: mock-provider, provider_loop_config: null}}
