about: Threads come newest first, and a cursor stays right when another thread is added.
model:
  - say: One.
  - say: Two.
  - say: Three.
steps:
  - thread
  - turn: First
  - thread
  - turn: Second
  - call: thread/list
    params: {limit: 1}
    expect: {data: [{preview: Second}]}
    save: {next: /nextCursor}
  - thread
  - turn: Third
  - {call: thread/list, params: {cursor: $next}, expect: {data: [{preview: First}], nextCursor: null}}
  - {call: thread/list, params: {cursor: nonsense}, error: {code: -32600}}
