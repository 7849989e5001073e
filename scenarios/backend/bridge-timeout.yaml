about: A turn fails when Claude never tells agent-http that it is done. Its message is sent once, and the chat goes on.
only_on: agent-http
env: {CLAUDE_CODEX_HTTP_TIMEOUT_MS: "300"}
model:
  - fail: 500
  - say: Back.
steps:
  - thread: {sandbox: danger-full-access}
  - turn: Hello
    expect: {turn: {status: failed}}
  - shell: mkdir -p $home/.claude-codex && echo unset CLAUDE_CODEX_HTTP_TIMEOUT_MS > $home/.claude-codex/runtime.env
  - restart: stop
  - call: thread/resume
    params: {threadId: $thread, excludeTurns: true}
  - turn: Again
    expect: {turn: {items: [{text: Back.}]}}
