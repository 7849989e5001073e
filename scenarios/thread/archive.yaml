about: An archived thread is unloaded, listed apart, and cannot be resumed until it is unarchived.
model:
  - say: Hello.
  - say: Back.
steps:
  - thread
  - turn: Remember the walrus
  - {call: thread/archive, params: {threadId: $thread}, then: [thread/archived]}
  - {call: thread/list, params: {}, expect: {data: []}}
  - {call: thread/list, params: {archived: true}, expect: {data: [{id: $thread}]}}
  - {call: thread/resume, params: {threadId: $thread, excludeTurns: true}, error: {code: -32600}}
  - {call: thread/archive, params: {threadId: $thread}, error: {code: -32600}}
  - {call: thread/unarchive, params: {threadId: $thread}, then: [thread/unarchived]}
  - {call: thread/resume, params: {threadId: $thread, excludeTurns: true}, then: [thread/goal/cleared]}
  - turn: Again
  - model_got: {has: [Remember the walrus, Again]}
