about: With CLAUDE_CODEX_NOTICE_ROWS=0 the App gets a notice only as a warning.
adapter_only: It is about a switch of the adapter.
env: {CLAUDE_CODEX_NOTICE_ROWS: "0", ANTHROPIC_API_KEY: "", CLAUDE_CODE_OAUTH_TOKEN: token-for-the-mock-model}
model:
  - [limit: allowed_warning, say: One.]
steps:
  - {connect: app, client: codex_desktop}
  - thread
  - racing: [warning]
  - turn: First
  - await: warning
