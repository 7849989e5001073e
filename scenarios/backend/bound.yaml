about: A chat stays on the backend of its first turn, and the mock route never runs one that began on Claude.
adapter_only: These are the adapter's settings.
model:
  - say: Hello.
steps:
  - thread: {}
    save: {on_claude: /thread/id}
  - turn: Hi
  - shell: mkdir -p $home/.claude-codex && echo CLAUDE_CODEX_MOCK=1 > $home/.claude-codex/runtime.env
  - restart: stop
  - call: thread/resume
    params: {threadId: $on_claude, excludeTurns: true}
  - call: turn/start
    params: {threadId: $thread, input: [{type: text, text: Again}]}
    error: {code: -32600}
  - thread
  - turn: One
  - shell: rm $home/.claude-codex/runtime.env
  - restart: stop
  - call: thread/resume
    params: {threadId: $thread, excludeTurns: true}
  - turn: Two
    expect: {turn: {items: [{text: "Mock answer to: Two"}]}}
