about: A bad project is refused, and a failed import leaves nothing behind.
steps:
  - {call: project/create, params: {idempotencyKey: " ", name: A, roots: []}, error: {code: -32602}}
  - {call: project/create, params: {idempotencyKey: k, name: " ", roots: []}, error: {code: -32602}}
  - {call: project/create, params: {idempotencyKey: k, name: A, roots: [{path: relative}]}, error: {code: -32600}}
  - {call: project/create, params: {idempotencyKey: k, name: A, roots: [{path: /a}, {path: /a/}]}, error: {code: -32602}}
  - {call: project/import, params: {idempotencyKey: k, name: A, roots: [], threads: [00000000-0000-4000-8000-000000000000]}, error: {code: -32602}}
  - {call: project/list, params: {}, expect: {data: []}}
  - {call: project/list, params: {sortDirection: desc}, error: {code: -32602}}
  - {call: project/list, params: {cursor: x}, error: {code: -32602}}
  - {call: thread/start, params: {projectId: 00000000-0000-4000-8000-000000000000}, error: {code: -32600}}
  - {call: thread/list, params: {projectId: 00000000-0000-4000-8000-000000000000}, error: {code: -32602}}
