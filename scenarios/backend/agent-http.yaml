about: agent-http gives several replies in a turn. It cannot be stopped, so the next turn waits, and late text is not shown.
only_on: agent-http
env: {CLAUDE_CODEX_HTTP_USE_SSE: "0"}
model:
  - [say: Looking., pause, say: Found it.]
  - [say: Starting., pause, say: Too late.]
  - say: Fresh.
steps:
  - thread
  - turn: Look
    until: item/agentMessage/delta
  - release
  - await: turn/completed
    expect: {turn: {items: [{text: Found it.}]}}
  - turn: Start
    until: item/agentMessage/delta
  - call: turn/interrupt
    params: {threadId: $thread, turnId: $turn}
  - await: turn/completed
    expect: {turn: {status: interrupted}}
  - turn: Again
    until: warning
    expect: {message: "The bridge was busy, so this message had to wait."}
  - release
  - await: turn/completed
    expect: {turn: {items: [{text: Fresh.}]}}
  - thread
  - turn: Another chat
    expect: {turn: {status: failed}}
