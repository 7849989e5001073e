about: A thread that was never used can be deleted, as the App does with those that it opens ahead.
steps:
  - thread
  - call: thread/delete
    params: {threadId: $thread}
    then: [thread/deleted]
  - {call: thread/loaded/list, params: {}, expect: {data: []}}
