about: Messages queued during a turn can be edited, moved and deleted, and then each runs as a turn.
model:
  - {say: [Half, " done."], hold: true}
  - say: Did C.
  - say: Did A.
steps:
  - thread
  - {turn: Start, until: item/agentMessage/delta}
  - racing: [thread/queue/changed]
  - call: thread/queue/add
    params: {threadId: $thread, clientUserMessageId: a, input: [{type: text, text: Task A}]}
    save: {a: /queuedSubmission/id}
    then: [thread/queue/changed]
  - call: thread/queue/add
    params: {threadId: $thread, clientUserMessageId: b, input: [{type: text, text: Task B}]}
    save: {b: /queuedSubmission/id}
  - call: thread/queue/add
    params: {threadId: $thread, clientUserMessageId: c, input: [{type: text, text: Task C}]}
    save: {c: /queuedSubmission/id}
  - {call: thread/queue/update, params: {threadId: $thread, queuedSubmissionId: $a, input: [{type: text, text: Better A}]}}
  - {call: thread/queue/delete, params: {threadId: $thread, queuedSubmissionId: $b}, expect: {deleted: true}}
  - {call: thread/queue/reorder, params: {threadId: $thread, queuedSubmissionIds: [$c, $a]}}
  - {call: thread/queue/list, params: {threadId: $thread, limit: 1}, expect: {data: [{id: $c}]}, save: {cursor: /nextCursor}}
  - {call: thread/queue/list, params: {threadId: $thread, cursor: $cursor}, expect: {data: [{id: $a}]}}
  - {call: thread/queue/start, params: {threadId: $thread}, error: {code: -32600}}
  - release
  - {await: turn/completed, where: {turn: {items: [{text: Did A.}]}}}
  - model_got: {has: [Task C, Did C., Better A], lacks: [Task A, Task B]}
  - {call: thread/queue/list, params: {threadId: $thread}, expect: {data: []}}
