about: Search finds what either side said, in any case, a page at a time, and not in archived or deleted threads.
model:
  - say: The narwhal is fed.
  - say: Done.
steps:
  - {thread: {}, save: {first: /thread/id}}
  - turn: Feed the Walrus
  - thread
  - turn: Wash the walrus
  - {call: thread/search, params: {searchTerm: narwhal}, expect: {data: [{snippet: The narwhal is fed., thread: {id: $first}}]}}
  # By creation time, Codex's cursor skips a thread that was made in the same second.
  - call: thread/search
    params: {searchTerm: " WALRUS ", sortKey: recency_at, limit: 1}
    expect: {data: [{thread: {id: $thread}}]}
    save: {next: /nextCursor}
  - {call: thread/search, params: {searchTerm: walrus, sortKey: recency_at, cursor: $next}, expect: {data: [{thread: {id: $first}}]}}
  - restart
  - {call: thread/archive, params: {threadId: $first}, then: [thread/archived]}
  - {call: thread/delete, params: {threadId: $thread}, then: [thread/deleted]}
  - {call: thread/search, params: {searchTerm: walrus}, expect: {data: []}}
  - {call: thread/search, params: {searchTerm: walrus, archived: true}, expect: {data: [{thread: {id: $first}}]}}
