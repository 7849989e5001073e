# Written by `codex-conform replay`.
about: Replays the recording python-sdk.
files: {output1.txt: "hi\n"}
model:
  - [{say: [Hello, " world."]}]
  - [{run: cat output1.txt}]
  - [{say: [Ran it.]}]
steps:
  - {connect: client1, handshake: false}
  - {call: initialize, params: {clientInfo: {name: codex_python_sdk, title: Codex Python SDK, version: "0.179.0"}, capabilities: {experimentalApi: true}}}
  - {send: {method: initialized}}
  - {call: thread/start, params: {approvalPolicy: on-request, approvalsReviewer: auto_review}, then: [thread/started], save: {thread1: /thread/id}}
  - {call: turn/start, params: {input: [{type: text, text: Say hello}], threadId: $thread1}, save: {turn1: /turn/id}}
  - {await: item/completed, where: {item: {type: agentMessage, text: Hello world.}, threadId: $thread1}}
  - {await: turn/completed, where: {threadId: $thread1}, expect: {turn: {status: completed}}}
  - {call: turn/start, params: {input: [{type: text, text: Run a command}], threadId: $thread1}, save: {turn2: /turn/id}}
  - {await: item/completed, where: {item: {type: commandExecution}, threadId: $thread1}, expect: {item: {exitCode: 0}}, accepting: true}
  - {await: item/completed, where: {item: {type: agentMessage, text: Ran it.}, threadId: $thread1}}
  - {await: turn/completed, where: {threadId: $thread1}, expect: {turn: {status: completed}}}
  - {call: thread/list, params: {}}
  - {call: thread/read, params: {threadId: $thread1, includeTurns: true}}
  - {call: thread/resume, params: {threadId: $thread1}, then: [thread/goal/cleared]}
