about: An attachment needs a stored thread, and a type and key of a fair length.
steps:
  - {call: thread/attachment/add, params: {threadId: 00000000-0000-4000-8000-000000000000, attachmentType: pr, identityKey: k, payload: 1}, error: {code: -32602}}
  - {call: thread/attachment/add, params: {threadId: 00000000-0000-4000-8000-000000000000, attachmentType: " ", identityKey: k, payload: 1}, error: {code: -32602}}
  - {call: thread/attachment/remove, params: {threadId: 00000000-0000-4000-8000-000000000000, attachmentType: pr, identityKey: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx}, error: {code: -32602}}
  - {call: thread/attachment/list, params: {threadId: 00000000-0000-4000-8000-000000000000}, expect: {data: []}}
  - {call: thread/attachment/list, params: {threadId: 00000000-0000-4000-8000-000000000000, cursor: x}, error: {code: -32602}}
