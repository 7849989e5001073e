about: A thread stays pinned over a restart, until it is moved out.
model:
  - say: One.
steps:
  - thread
  - turn: First
  - {call: thread/section/move, params: {threadId: $thread, sectionId: 01984de2-8f74-7c91-a3b2-5c5e937cf318}, then: [thread/section/changed]}
  - restart
  - {call: thread/read, params: {threadId: $thread}, expect: {thread: {section: {name: Pinned}}}}
  - {call: thread/section/move, params: {threadId: $thread, sectionId: null}, then: [thread/section/changed]}
  - {call: thread/read, params: {threadId: $thread}, expect: {thread: {section: null}}}
  - {call: thread/section/move, params: {threadId: $thread}, error: {code: -32600}}
  - {call: thread/section/move, params: {threadId: $thread, sectionId: 00000000-0000-4000-8000-000000000000}, error: {code: -32600}}
  - {call: thread/section/move, params: {threadId: $thread, sectionId: 01984de2-8f74-7c91-a3b2-5c5e937cf318, beforeThreadId: 00000000-0000-4000-8000-000000000000}, error: {code: -32600}}
  - {call: thread/section/move, params: {threadId: 00000000-0000-4000-8000-000000000000, sectionId: null}, error: {code: -32600}}
  - {call: thread/list, params: {sortKey: section_position}, error: {code: -32600}}
