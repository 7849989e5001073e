about: Each method has its own words for a thread that does not exist.
steps:
  - call: thread/read
    params: &unknown {threadId: 01900000-0000-7000-8000-000000000000}
    error: {code: -32600}
  - {call: thread/turns/list, params: *unknown, error: {code: -32600}}
  - {call: thread/items/list, params: *unknown, error: {}}
  - {call: thread/resume, params: *unknown, error: {code: -32600}}
  - {call: thread/archive, params: *unknown, error: {code: -32600}}
  - {call: thread/unarchive, params: *unknown, error: {code: -32600}}
  - {call: thread/delete, params: *unknown, error: {code: -32600}}
  - {call: thread/unsubscribe, params: *unknown, expect: {status: notLoaded}}
  - {call: thread/name/set, params: {<<: *unknown, name: Lost}, error: {code: -32600}}
  - {call: thread/settings/update, params: {<<: *unknown, effort: low}, error: {code: -32600}}
  - {call: turn/start, params: {<<: *unknown, input: [{type: text, text: Hi}]}, error: {code: -32600}}
  - {call: turn/interrupt, params: {<<: *unknown, turnId: none}, error: {code: -32600}}
