about: The older way to page through a turn gives bare items.
adapter_only: Codex has dropped this method, which the App still calls.
model:
  - say: Done.
steps:
  - thread
  - turn: First
  - call: thread/turns/items/list
    params: {threadId: $thread, turnId: $turn, limit: 1}
    expect: {data: [{type: userMessage}]}
    save: {next: /nextCursor}
  - {call: thread/turns/items/list, params: {threadId: $thread, turnId: $turn, cursor: $next}, expect: {data: [{text: Done.}]}}
