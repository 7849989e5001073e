about: A `turn/start` during a turn joins it.
model:
  - run: echo hi
  - say: Saw both.
steps:
  - thread: {approvalPolicy: untrusted, sandbox: danger-full-access}
  - turn: Start
    until: item/commandExecution/requestApproval
  - call: turn/start
    params: {threadId: $thread, input: [{type: text, text: And also this}]}
    expect: {turn: {id: $turn}}
  - answer: accept
  - await: turn/completed
  - model_got: {has: [Start, And also this]}
