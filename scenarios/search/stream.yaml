about: A streamed search ends with the whole page, and cancelling a search that is over does nothing.
model:
  - say: Done.
steps:
  - thread
  - turn: Feed the walrus
  - send: {id: find, method: thread/search/stream, params: {searchTerm: walrus}}
  - {await: find, expect: {result: {data: [{snippet: Feed the walrus}]}}}
  - {call: thread/search/stream/cancel, params: {requestId: find}}
  - {call: thread/search/cancel, params: {requestId: 99}}
