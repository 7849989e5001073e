about: A turn whose server was killed reads as interrupted, keeps what it completed, and the chat goes on.
model:
  - - say: Starting.
    - run: echo ran
  - {say: [Cut, " short."], hold: true}
  - say: Back.
steps:
  - thread: {sandbox: danger-full-access}
  - turn: Remember the walrus
    until: item/agentMessage/delta
  - await: item/agentMessage/delta
    where: {delta: Cut}
  - {call: thread/read, params: {threadId: $thread}}
  - restart: kill
  - call: thread/items/list
    params: {threadId: $thread, limit: 3}
    expect: {data: [{}, {item: {text: Starting.}}, {item: {aggregatedOutput: "ran\n"}}]}
  - {call: thread/turns/list, params: {threadId: $thread}, expect: {data: [{status: interrupted}]}}
  - {call: thread/resume, params: {threadId: $thread, excludeTurns: true}, then: [thread/goal/cleared]}
  - turn: Go on
    expect: {turn: {status: completed, items: [{text: Back.}]}}
