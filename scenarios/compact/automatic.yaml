about: A full context is compacted within a turn. If that fails, the turn fails with its own code and keeps no compaction.
adapter_only: It is Claude Code that decides when to compact.
model:
  - [tokens: 990000, say: Answer one.]
  - fail: 500
  - summary: In short.
  - say: Answer three.
steps:
  - thread
  - turn: Question one
  - {turn: Question two, expect: {turn: {status: failed, error: {codexErrorInfo: contextWindowExceeded}}}}
  - racing: [thread/tokenUsage/updated]
  - {turn: Question three, until: turn/started}
  - {await: item/completed, where: {item: {type: contextCompaction}}}
  - await: turn/completed
  - model_got: {has: [In short.], lacks: [Question one]}
  - {call: thread/turns/list, params: {threadId: $thread, itemsView: full}}
