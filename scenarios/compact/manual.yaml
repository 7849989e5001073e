about: A compaction is a turn that cannot be steered, and the model has only the summary from then on.
model:
  - say: Answer one.
  - say: Answer two.
  - [pause, summary: In short.]
  - say: Answer three.
steps:
  - thread
  - turn: Question one
  - turn: Question two
  - {call: thread/compact/start, params: {threadId: $thread}}
  - {await: item/started, where: {item: {type: contextCompaction}}, save: {turn: /turnId}}
  - call: turn/steer
    params: {threadId: $thread, expectedTurnId: $turn, input: [{type: text, text: Wait}]}
    error: {code: -32600}
  - release
  - {await: turn/completed, expect: {turn: {status: completed}}}
  - turn: Question three
  - model_got: {has: [In short., Question three], lacks: [Answer one.]}
  - {call: thread/items/list, params: {threadId: $thread, turnId: $turn}}
