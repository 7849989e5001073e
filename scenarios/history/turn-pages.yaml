about: Turns come newest first, and a cursor stays right when another turn is added.
model:
  - say: One.
  - say: Two.
  - say: Three.
steps:
  - thread
  - turn: First
  - turn: Second
  - call: thread/turns/list
    params: {threadId: $thread, limit: 1}
    expect: {data: [{items: [{}, {text: Two.}]}]}
    save: {older: /nextCursor, newer: /backwardsCursor}
  - turn: Third
  - call: thread/turns/list
    params: {threadId: $thread, cursor: $older}
    expect: {data: [{items: [{}, {text: One.}]}], nextCursor: null}
  - call: thread/turns/list
    params: {threadId: $thread, cursor: $newer, sortDirection: asc}
    expect: {data: [{items: [{}, {text: Two.}]}, {items: [{}, {text: Three.}]}]}
  - {call: thread/turns/list, params: {threadId: $thread, cursor: nonsense}, error: {code: -32600}}
