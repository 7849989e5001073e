about: A retry that the API puts off says for how long, and the user can stop waiting. An overloaded API has its own code.
adapter_only: The waits and the status 529 are Anthropic's.
retries: 1
model:
  - {fail: 429, retry_after: 40}
  - fail: 529
  - fail: 529
steps:
  - thread
  - {turn: First, until: error}
  - {call: turn/interrupt, params: {threadId: $thread, turnId: $turn}, then: [turn/completed]}
  - {turn: Second, expect: {turn: {error: {codexErrorInfo: serverOverloaded}}}}
