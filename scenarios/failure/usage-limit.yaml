about: A subscription's usage limit fails a turn or is announced, with its reset time. The App gets the notice as a row, also after a restart.
adapter_only: The limits are Claude's.
env: {ANTHROPIC_API_KEY: "", CLAUDE_CODE_OAUTH_TOKEN: token-for-the-mock-model}
model:
  - [limit: rejected, fail: 429]
  - [limit: allowed_warning, say: Two.]
steps:
  - {connect: app, client: codex_desktop}
  - thread
  - turn: First
    expect: {turn: {error: {codexErrorInfo: rateLimitExceeded, message: You have reached Claude's five-hour usage limit. It resets in 2 h 5 min.}}}
  - racing: [warning, error]
  - turn: Second
  - {await: warning, save: {notice: /message}}
  - restart
  - {connect: app, client: codex_desktop}
  - {call: thread/resume, params: {threadId: $thread, excludeTurns: true}}
  - {await: error, expect: {turnId: $turn, willRetry: true, error: {message: $notice}}}
