about: Projects keep the order that the user gives them, and are read in pages.
steps:
  - {call: project/create, params: {idempotencyKey: a, name: A, roots: []}, save: {a: /project/id}}
  - {call: project/create, params: {idempotencyKey: b, name: B, roots: []}, save: {b: /project/id}}
  - {call: project/create, params: {idempotencyKey: c, name: C, roots: []}, save: {c: /project/id}}
  - {call: project/move, params: {projectId: $c, beforeProjectId: $b}}
  - {call: project/move, params: {projectId: $a}}
  - {call: project/move, params: {projectId: $a}}
  - {call: project/list, params: {limit: 2}, expect: {data: [{name: C}, {name: B}]}, save: {next: /nextCursor}}
  - {call: project/list, params: {cursor: $next}, expect: {data: [{name: A}]}}
  - {call: project/move, params: {projectId: $a, beforeProjectId: $a}, error: {code: -32602}}
  - {call: project/move, params: {projectId: $a, beforeProjectId: 00000000-0000-4000-8000-000000000000}, error: {code: -32602}}
