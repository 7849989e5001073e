about: A chat whose transcript is gone keeps its history, says that Claude has forgotten it, and goes on.
adapter_only: Codex keeps one record of a chat.
model:
  - say: Noted.
  - say: Afresh.
steps:
  - thread
  - turn: Remember the walrus
  - restart
  - shell: rm ~/.claude/projects/*/*.jsonl
  - {call: thread/resume, params: {threadId: $thread, excludeTurns: true}, then: [warning]}
  - {turn: Again, expect: {turn: {items: [{text: Afresh.}]}}}
  - {call: thread/turns/list, params: {threadId: $thread}, expect: {data: [{}, {}]}}
