about: A subagent's retry and failure show in its own thread, and its parent goes on.
adapter_only: The retries are Claude Code's.
retries: 1
model:
  - agent: Count the sheep
  - [to: Count the sheep, fail: 500]
  - [to: Count the sheep, fail: 500]
  - say: It failed.
steps:
  - thread
  - {turn: Delegate, until: turn/started}
  - {await: thread/started, save: {child: /thread/id}}
  - {await: error, expect: {threadId: $child, willRetry: true}}
  - {await: turn/completed, expect: {threadId: $child, turn: {status: failed}}}
  - {await: turn/completed, expect: {threadId: $thread, turn: {status: completed}}}
