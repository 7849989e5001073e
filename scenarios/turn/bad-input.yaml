about: Input that Claude would choke on is refused with its cause, and the thread stays usable.
adapter_only: Codex sends the model a note in place of a bad image, and takes empty input.
files:
  notes.png: not an image
model:
  - say: Fine.
steps:
  - thread
  - {call: turn/start, params: {threadId: $thread, input: [{type: text, text: " \n"}]}, error: {code: -32600}}
  - {call: turn/start, params: {threadId: $thread, input: [{type: localImage, path: gone.png}]}, error: {code: -32600}}
  - {call: turn/start, params: {threadId: $thread, input: [{type: localImage, path: notes.png}]}, error: {code: -32600}}
  - {call: turn/start, params: {threadId: $thread, input: [{type: localImage, path: /dev/zero}]}, error: {code: -32600}}
  - {call: turn/start, params: {threadId: $thread, input: [{type: image, url: "file:///x"}]}, error: {code: -32600}}
  - turn: Hi
