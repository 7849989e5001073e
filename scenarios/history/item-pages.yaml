about: Items come oldest first, across turns or within one, and a page can start after a known item.
model:
  - say: One.
  - say: Two.
steps:
  - thread
  - turn: First
  - turn: Second
  - call: thread/items/list
    params: {threadId: $thread, limit: 3}
    save: {next: /nextCursor, anchor: /data/2/item/id}
  - call: thread/items/list
    params: {threadId: $thread, cursor: $next}
    expect: {data: [{item: {text: Two.}}], nextCursor: null}
  - call: thread/items/list
    params: {threadId: $thread, turnId: $turn, sortDirection: desc}
    expect: {data: [{item: {text: Two.}}, {item: {id: $anchor}}]}
  - call: thread/items/list
    params: {threadId: $thread, turnId: $turn, cursor: {type: item, itemId: $anchor}}
    expect: {data: [{item: {text: Two.}}]}
  - {call: thread/items/list, params: {threadId: $thread, cursor: {type: item, itemId: $anchor}}, error: {}}
  - call: thread/items/list
    params: {threadId: $thread, turnId: $turn, cursor: {type: item, itemId: unknown}}
    error: {}
