about: A turn's attached images and steers are listed as its metadata.
adapter_only: In this scenario Codex reports the turn's metadata as unavailable.
files:
  dot.png: {base64: iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR4nGP4z8DwHwAFAAH/iZk9HQAAAABJRU5ErkJggg==}
model:
  - {say: [First, " answer."], hold: true}
  - say: Second answer.
steps:
  - thread
  - turn: [{type: text, text: Look}, {type: localImage, path: $workspace/dot.png}]
    until: item/agentMessage/delta
  - {call: turn/steer, params: {threadId: $thread, expectedTurnId: $turn, input: [{type: text, text: Closely}]}}
  - release
  - await: turn/completed
  - call: thread/metadata/list
    params: {threadId: $thread, turnId: $turn, limit: 1}
    expect: {data: [{record: {type: attachment}}]}
    save: {next: /nextCursor}
  - {call: thread/metadata/list, params: {threadId: $thread, turnId: $turn, cursor: $next}, expect: {data: [{record: {type: steer}}]}}
  - {call: thread/metadata/list, params: {threadId: $thread}, expect: {data: [{}, {}]}}
