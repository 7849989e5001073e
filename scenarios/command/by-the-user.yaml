about: The user's own command runs as a turn without the model, which hears of it in the next.
model:
  - say: Seen.
steps:
  - thread
  - {call: thread/shellCommand, params: {threadId: $thread, command: " "}, error: {code: -32600}}
  - {call: thread/shellCommand, params: {threadId: $thread, command: "echo $((6 * 7))th; exit 3"}}
  - {await: item/completed, expect: {item: {source: userShell, exitCode: 3}}}
  - await: turn/completed
  - turn: What came out?
  - model_got: {has: [42th, What came out?]}
