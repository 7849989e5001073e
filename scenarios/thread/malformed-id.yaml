about: An id that is not a UUID is refused, so it can never name a file.
steps:
  - {call: thread/read, params: {threadId: ../escape}, error: {code: -32600}}
  - {call: thread/resume, params: {threadId: nope}, error: {code: -32600}}
  - {call: thread/delete, params: {threadId: ""}, error: {code: -32600}}
