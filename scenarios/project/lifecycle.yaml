about: A project is created once for each key, changed, kept over a restart and deleted for good.
steps:
  - call: project/create
    params: {idempotencyKey: k, name: " Zoo ", roots: [{path: $workspace}], metadata: {color: red}}
    expect: {project: {name: Zoo, metadata: {color: red}}}
    save: {zoo: /project/id}
  - {call: project/create, params: {idempotencyKey: k, name: Other, roots: []}, expect: {project: {id: $zoo, name: Zoo}}}
  - {call: project/update, params: {projectId: $zoo, name: Zoo}}
  - {call: project/update, params: {projectId: $zoo, name: Park, roots: []}}
  - restart
  - {call: project/read, params: {projectId: $zoo}, expect: {project: {name: Park, roots: [], metadata: {color: red}}}}
  - {call: project/delete, params: {projectId: $zoo}}
  - {call: project/read, params: {projectId: $zoo}, error: {code: -32602}}
  - {call: project/create, params: {idempotencyKey: k, name: Zoo, roots: []}, error: {code: -32602}}
