about: An attachment is added once, found from both sides, and goes with its thread.
model:
  - say: One.
steps:
  - thread
  - turn: First
  - call: thread/attachment/add
    params: {threadId: $thread, attachmentType: pr, identityKey: one, payload: {url: "it's"}}
    expect: {outcome: created}
    then: [thread/attachment/updated]
  - call: thread/attachment/add
    params: {threadId: $thread, attachmentType: pr, identityKey: one, payload: 2}
    expect: {outcome: existing, attachment: {payload: {url: "it's"}}}
  - call: thread/attachment/add
    params: {threadId: $thread, attachmentType: pr, identityKey: two, payload: [2]}
    then: [thread/attachment/updated]
  - restart
  - {call: thread/attachment/list, params: {threadId: $thread, limit: 1}, save: {next: /nextCursor}}
  - {call: thread/attachment/list, params: {threadId: $thread, cursor: $next}, expect: {data: [{identityKey: two}]}}
  - call: thread/attachment/remove
    params: {threadId: $thread, attachmentType: pr, identityKey: two}
    then: [thread/attachment/updated]
  - {call: thread/attachment/remove, params: {threadId: $thread, attachmentType: pr, identityKey: two}}
  - {call: thread/attachmentOwner/list, params: {attachmentType: pr, identityKey: one}, expect: {data: [{threadId: $thread}]}}
  - {call: thread/attachmentOwner/list, params: {attachmentType: pr, identityKey: one, archived: true}, expect: {data: []}}
  - {call: thread/delete, params: {threadId: $thread}, then: [thread/deleted]}
  - {call: thread/attachmentOwner/list, params: {attachmentType: pr, identityKey: one}, expect: {data: []}}
