about: Threads sort by when they began or by their last turn, in either direction.
model:
  - say: One.
  - say: Two.
  - say: Three.
steps:
  - thread: {}
    save: {first: /thread/id}
  - turn: First
  - thread
  - turn: Second
  - turn: Back to the first
    params: {threadId: $first}
  - {call: thread/list, params: {sortDirection: asc}, expect: {data: [{preview: First}, {preview: Second}]}}
  - {call: thread/list, params: {sortKey: recency_at}, expect: {data: [{preview: First}, {preview: Second}]}}
