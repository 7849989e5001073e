about: A setting with no counterpart fails its whole batch, clearing always works, and config.toml is never written.
adapter_only: Codex has these settings.
files:
  ~/.codex/config.toml: "\uFEFF# Mine\r\napproval_policy = \"never\"\r\n"
  ~/.codex/claude-codex-adapter/config.json: |
    {"model": "opus", "model_verbosity": "low", "overrides": {"desktop.theme": "dark", "mcp_servers.old": {}}}
steps:
  - shell: cp ~/.codex/config.toml before.toml
  - call: config/batchWrite
    params:
      edits:
        - {keyPath: desktop.theme, value: light, mergeStrategy: replace}
        - {keyPath: model_verbosity, value: high, mergeStrategy: replace}
    error: {code: -32600}
  - call: config/value/write
    params: {keyPath: developer_instructions, value: Be brief., mergeStrategy: replace}
    error: {code: -32600}
  - call: config/value/write
    params: {keyPath: profiles.work, value: {service_tier: fast}, mergeStrategy: upsert}
    error: {code: -32600}
  - call: config/batchWrite
    params:
      edits:
        - {keyPath: service_tier, value: default, mergeStrategy: replace}
        - {keyPath: compact_prompt, value: null, mergeStrategy: replace}
        - {keyPath: plugins.some.enabled, value: true, mergeStrategy: replace}
  - call: config/read
    params: {}
    expect:
      config:
        model: opus
        approval_policy: never
        desktop: {theme: dark}
        plugins: {some: {enabled: true}}
        model_verbosity: null
        service_tier: null
        mcp_servers: {old: null}
  - shell: cmp ~/.codex/config.toml before.toml
