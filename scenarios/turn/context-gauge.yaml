about: The context gauge has the last call against the model's own window, and a subagent's calls add only to the total.
adapter_only: The windows are those of Claude's models.
model:
  - [tokens: 5000, agent: Count the sheep]
  - [to: Count the sheep, tokens: 700, say: Three.]
  - [tokens: 6000, say: Three.]
  - [tokens: 7000, say: Still three.]
steps:
  - thread
  - {turn: Delegate, until: turn/started}
  - {await: thread/tokenUsage/updated, where: {threadId: $thread}, expect: {tokenUsage: {last: {inputTokens: 5000}, modelContextWindow: 1000000}}}
  - {await: thread/tokenUsage/updated, where: {threadId: $thread}, expect: {tokenUsage: {last: {inputTokens: 6000}, total: {inputTokens: 11700}}}}
  - await: turn/completed
  - turn: Again
    params: {model: claude-haiku-4-5}
    until: thread/tokenUsage/updated
    expect: {tokenUsage: {last: {inputTokens: 7000}, modelContextWindow: 200000}}
  - await: turn/completed
