about: Resuming can bring the newest turns along, with a cursor for the rest.
model:
  - say: One.
  - say: Two.
steps:
  - thread
  - turn: First
  - turn: Second
  - restart
  - call: thread/resume
    params: {threadId: $thread, excludeTurns: true, initialTurnsPage: {limit: 1}}
    expect: {initialTurnsPage: {data: [{items: [{}, {text: Two.}]}]}}
    save: {next: /initialTurnsPage/nextCursor}
    then: [thread/goal/cleared]
  - call: thread/turns/list
    params: {threadId: $thread, cursor: $next}
    expect: {data: [{items: [{}, {text: One.}]}], nextCursor: null}
