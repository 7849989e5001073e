about: A fork of a chat whose transcript is gone keeps its turns, and says that Claude has forgotten them.
adapter_only: Codex keeps one record of a chat.
model:
  - say: Answer one.
  - say: Afresh.
steps:
  - thread
  - turn: Question one
  - restart
  - shell: rm "$HOME"/.claude/projects/*/*.jsonl
  - {call: thread/fork, params: {threadId: $thread, excludeTurns: true}, then: [warning]}
  - turn: Go on
  - model_got: {lacks: [Question one]}
