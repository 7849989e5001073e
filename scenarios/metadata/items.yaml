about: Items are read by id, each once, and metadata only for a turn that exists.
model:
  - say: Done.
steps:
  - thread
  - {turn: First, save: {answer: /turn/items/0/id}}
  - call: thread/items/read
    params: {threadId: $thread, turnId: $turn, itemIds: [$answer, unknown, $answer]}
    expect: {data: [{item: {text: Done.}}]}
  - {call: thread/items/read, params: {threadId: $thread, turnId: $turn, itemIds: []}, error: {code: -32600}}
  - {call: thread/metadata/list, params: {threadId: $thread, turnId: 00000000-0000-4000-8000-000000000000}, error: {code: -32600}}
