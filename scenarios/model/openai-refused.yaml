about: With Codex's models off, a chat on one is refused, and a title thread runs on the helpers' model.
adapter_only: These are the adapter's settings.
env: {CLAUDE_CODEX_DISABLE_CODEX_PROXY: "1", CLAUDE_CODEX_SUMMARY_MODEL: opus, CLAUDE_CODEX_TITLE_MODEL: fable}
steps:
  - call: thread/start
    params: {cwd: $workspace, model: gpt-5.5}
    error: {code: -32600}
  - call: thread/start
    params: {cwd: $workspace, model: gpt-5.5, ephemeral: true, threadSource: thread_summary}
    expect: {model: opus}
    then: [thread/started]
