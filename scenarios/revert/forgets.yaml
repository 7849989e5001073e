about: A revert drops a turn and those after it, and the model forgets them, also after a restart.
model:
  - say: Answer one.
  - say: Answer two.
  - say: Answer three.
  - say: Answer four.
steps:
  - thread
  - {turn: Question one, save: {first: /turn/id}}
  - turn: Question two
  - {call: thread/revert, params: {threadId: $thread, beforeTurnId: none}, error: {code: -32600}}
  - {call: thread/revert, params: {threadId: $thread, beforeTurnId: $turn}, then: [thread/reverted]}
  - turn: Question three
  - model_got: {has: [Answer one., Question three], lacks: [Question two, Answer two.]}
  - {call: thread/revert, params: {threadId: $thread, beforeTurnId: $turn}, then: [thread/reverted]}
  - restart
  - {call: thread/resume, params: {threadId: $thread, excludeTurns: true}, then: [thread/goal/cleared]}
  - turn: Question four
  - model_got: {has: [Answer one., Question four], lacks: [Question two, Question three]}
  - {call: thread/turns/list, params: {threadId: $thread}, expect: {data: [{id: $turn}, {id: $first}]}}
