about: A fork keeps the turns up to or before the one named, also after a restart, and the model forgets the rest.
model:
  - run: echo Tool one.
  - say: Answer one.
  - say: Answer two.
  - say: Through.
  - say: Before.
steps:
  - {thread: {sandbox: danger-full-access, approvalPolicy: never}, save: {source: /thread/id}}
  - {turn: Question one, save: {first: /turn/id}}
  - turn: Question two
  - restart
  - {call: thread/fork, params: {threadId: $source, lastTurnId: $first, excludeTurns: true}, then: [thread/started]}
  - turn: Go on
  - model_got: {has: [Question one, Tool one., Answer one., Go on], lacks: [Question two, Answer two.]}
  - {call: thread/turns/list, params: {threadId: $thread}, expect: {data: [{}, {id: $first}]}}
  - {call: thread/fork, params: {threadId: $source, beforeTurnId: $first, excludeTurns: true}, then: [thread/started]}
  - turn: Afresh
  - model_got: {has: [Afresh], lacks: [Question one]}
