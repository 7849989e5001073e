about: A steer joins the running turn, and reaches the model after the command.
model:
  - run: echo hi
  - say: Saw both.
steps:
  - thread: {approvalPolicy: untrusted, sandbox: danger-full-access}
  - turn: Start
    until: item/commandExecution/requestApproval
  - call: turn/steer
    params: {threadId: $thread, expectedTurnId: $turn, input: [{type: text, text: And also this}]}
    expect: {turnId: $turn}
  - answer: accept
  - await: turn/completed
  - model_got: {has: [Start, And also this]}
