about: An ephemeral fork knows the chat, takes its own settings, and is not listed.
model:
  - say: Answer one.
  - say: Aside.
steps:
  - {thread: {}, save: {source: /thread/id}}
  - turn: Question one
  - call: thread/fork
    params: {threadId: $source, ephemeral: true, excludeTurns: true, approvalPolicy: never, sandbox: read-only}
    expect: {approvalPolicy: never, thread: {ephemeral: true}}
    then: [thread/started]
  - turn: By the way
  - model_got: {has: [Question one, Answer one., By the way]}
  - {call: thread/list, params: {}, expect: {data: [{id: $source}]}}
