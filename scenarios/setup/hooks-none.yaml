about: Without hooks, each folder's list is empty.
steps:
  - {call: hooks/list, params: {cwds: [$workspace]}, expect: {data: [{hooks: [], errors: []}]}}
