about: A fork starts with its source's turns and name, and the two go their own ways.
model:
  - say: Answer one.
  - say: In the fork.
  - say: In the source.
steps:
  - {thread: {}, save: {source: /thread/id}}
  - turn: Question one
  - {call: thread/name/set, params: {threadId: $thread, name: Named}, then: [thread/name/updated]}
  - call: thread/fork
    params: {threadId: $source}
    expect: {thread: {forkedFromId: $source, name: Named, turns: [{status: completed}]}}
    then: [thread/started]
  - turn: Only the fork
  - model_got: {has: [Question one, Answer one., Only the fork]}
  - {turn: Only the source, params: {threadId: $source}}
  - model_got: {has: [Question one, Answer one., Only the source], lacks: [Only the fork, In the fork.]}
