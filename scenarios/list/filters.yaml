about: Threads are filtered by folder, title, source and provider, and a search term is only text.
files:
  sub/keep: ""
model:
  - say: One.
  - say: Two.
steps:
  - thread
  - turn: Feed the walrus
  - thread: {cwd: $workspace/sub, sandbox: read-only}
  - turn: Grow 100% more
  - {call: thread/list, params: {cwd: $workspace/sub}, expect: {data: [{preview: Grow 100% more}]}}
  - {call: thread/list, params: {cwd: [$workspace, /nowhere]}, expect: {data: [{preview: Feed the walrus}]}}
  - {call: thread/list, params: {searchTerm: walrus}, expect: {data: [{preview: Feed the walrus}]}}
  - {call: thread/list, params: {searchTerm: "%"}, expect: {data: [{preview: Grow 100% more}]}}
  - {call: thread/list, params: {searchTerm: "' OR 1=1 --"}, expect: {data: []}}
  - {call: thread/list, params: {sourceKinds: [exec]}, expect: {data: []}}
  - {call: thread/list, params: {modelProviders: [other]}, expect: {data: []}}
