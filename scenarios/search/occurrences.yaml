about: Each match in a thread is listed with its place in the text that a client shows.
model:
  - say: "The **walrus** is\n\n[fed](https://example.com/walrus)."
  - say: Done.
steps:
  - thread
  - turn: 😀 Walrus, walrus
  - turn: Thanks
  - call: thread/searchOccurrences
    params: {threadId: $thread, searchTerm: walrus, limit: 1}
    expect: {data: [{snippetMatchRange: {start: 3, end: 9}}]}
    save: {next: /nextCursor, at: /data/0/turnCursor, found: /data/0/turnId}
  - call: thread/searchOccurrences
    params: {threadId: $thread, searchTerm: walrus, cursor: $next}
    expect: {data: [{snippetMatchRange: {start: 11}}, {snippet: The walrus is fed.}]}
  - {call: thread/turns/list, params: {threadId: $thread, cursor: $at}, expect: {data: [{id: $found}]}}
  - {call: thread/searchOccurrences, params: {threadId: $thread, searchTerm: walrus, cursor: x}, error: {code: -32600}}
  - {call: thread/searchOccurrences, params: {threadId: $thread, searchTerm: ""}, error: {code: -32600}}
