about: A finished turn makes a thread unread, and a mark counts only for the revision that the client saw.
model:
  - say: One.
  - say: Two.
steps:
  - thread
  - {turn: First, save: {first: /turn/id}}
  - turn: Second
  - {call: thread/read, params: {threadId: $thread}, expect: {readState: {firstUnread: {turnId: $first}}}, save: {seen: /readState/revision}}
  - call: thread/readState/update
    params: {threadId: $thread, expectedRevision: $seen, operation: {type: read}}
    expect: {readState: {firstUnread: null}}
    save: {marked: /readState/revision}
  - {call: thread/readState/update, params: {threadId: $thread, expectedRevision: $seen, operation: {type: unread}}, error: {message: read state changed}}
  - restart
  - call: thread/readState/update
    params: {threadId: $thread, expectedRevision: $marked, operation: {type: unread}}
    expect: {readState: {firstUnread: {type: threadStart}}}
