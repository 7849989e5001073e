about: A revert to after a compaction keeps the summary, and one to before it brings the old messages back.
model:
  - say: Answer one.
  - say: Answer two.
  - summary: In short.
  - say: Answer three.
  - say: Answer four.
  - say: Answer five.
steps:
  - thread
  - turn: Question one
  - {turn: Question two, save: {second: /turn/id}}
  - {call: thread/compact/start, params: {threadId: $thread}, then: [turn/completed]}
  - turn: Question three
  - {call: thread/revert, params: {threadId: $thread, beforeTurnId: $turn}, then: [thread/reverted]}
  - turn: Question four
  - model_got: {has: [In short., Question four], lacks: [Answer one., Question three]}
  - {call: thread/revert, params: {threadId: $thread, beforeTurnId: $second}, then: [thread/reverted]}
  - turn: Question five
  - model_got: {has: [Answer one., Question five], lacks: [In short., Question two]}
