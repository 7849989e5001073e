about: Threads join a project at their start, by import or later, and outlive it.
model:
  - say: One.
  - say: Two.
steps:
  - {call: project/create, params: {idempotencyKey: a, name: A, roots: []}, save: {a: /project/id}}
  - {thread: {projectId: $a}, save: {first: /thread/id}}
  - turn: First
  - thread
  - turn: Second
  - {call: thread/list, params: {projectId: $a}, expect: {data: [{id: $first, projectId: $a}]}}
  - {call: thread/list, params: {projectId: null}, expect: {data: [{id: $thread}]}}
  - {call: project/import, params: {idempotencyKey: b, name: B, roots: [], threads: [$first]}, save: {b: /project/id}}
  - {call: project/list, params: {sortKey: recencyAt, sortDirection: asc}, expect: {data: [{name: B}, {name: A}]}}
  - {call: thread/metadata/update, params: {threadId: $thread, projectId: $a}, expect: {thread: {projectId: $a}}}
  - {call: thread/metadata/update, params: {threadId: $thread, projectId: ""}, expect: {thread: {projectId: null}}}
  - {call: project/delete, params: {projectId: $b}}
  - {call: thread/read, params: {threadId: $first}, expect: {thread: {projectId: null}}}
