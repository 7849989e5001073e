about: Two subscribers both get a turn that either starts.
model:
  - say: One.
  - say: [Tw, o.]
steps:
  - thread
  - turn: First
  - connect: other
  - {call: thread/resume, params: {threadId: $thread, excludeTurns: true}, then: [thread/goal/cleared]}
  - turn: Second
  - use: main
  - await: turn/completed
    expect: {turn: {items: [{text: Two.}]}}
