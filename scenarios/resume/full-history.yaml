about: Resuming without `excludeTurns` gives every item under its live id, after a deprecation notice.
model:
  - - think: Hmm.
    - say: Hello.
steps:
  - thread
  - turn: Hi
  - restart
  - call: thread/resume
    params: {threadId: $thread}
    expect: {thread: {turns: [{items: [{type: userMessage}, {type: reasoning}, {text: Hello.}]}]}}
    then: [thread/goal/cleared]
