about: A streamed search sends each thread as it is found, even one whose first turn still runs.
adapter_only: Codex sends early results only if its search is slow.
model:
  - {say: [Working, " on it."], hold: true}
steps:
  - thread
  - {turn: Feed the walrus, until: item/agentMessage/delta}
  - send: {id: find, method: thread/search/stream, params: {searchTerm: walrus}}
  - {await: thread/search/partial, expect: {requestId: find, data: [{snippet: Feed the walrus}]}}
  - await: find
  - release
  - await: turn/completed
