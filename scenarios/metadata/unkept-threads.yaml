about: An ephemeral thread cannot be filed, and reading an unused thread's turns keeps it without listing it.
steps:
  - thread: {ephemeral: true}
  - {call: thread/metadata/update, params: {threadId: $thread, gitInfo: {branch: a}}, error: {code: -32600}}
  - {call: thread/section/move, params: {threadId: $thread, sectionId: null}, error: {code: -32600}}
  - {call: thread/readState/update, params: {threadId: $thread, expectedRevision: a, operation: {type: read}}, error: {code: -32600}}
  - {call: getConversationSummary, params: {conversationId: $thread}, error: {code: -32600}}
  - thread
  - {call: thread/read, params: {threadId: $thread, includeTurns: true}}
  - {call: thread/turns/list, params: {threadId: $thread}, expect: {data: []}}
  - {call: thread/list, params: {}, expect: {data: []}}
  - {call: thread/list, params: {parentThreadId: $thread}, expect: {data: []}}
  - {call: thread/list, params: {parentThreadId: $thread, ancestorThreadId: $thread}, error: {code: -32600}}
