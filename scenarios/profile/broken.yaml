about: Profiles that cannot be read fail the requests that need them, with a reason that quotes nothing.
adapter_only: These are the adapter's settings.
env: {CLAUDE_CODEX_MODEL_PROFILES: '[{"id": "main", "env": {"ANTHROPIC_API_KEY": "pasted-secret"}}]'}
steps:
  - call: model/list
    params: {}
    error: &reason
      code: -32600
      message: "CLAUDE_CODEX_MODEL_PROFILES: profile 1: env: ANTHROPIC_API_KEY looks like a secret, so its value must be a single ${VAR}"
  - call: thread/start
    params: {cwd: $workspace}
    error: *reason
  - call: thread/list
    params: {}
