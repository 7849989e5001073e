about: Claude's questions reach the user outside Plan mode too, several at once, and can be left unanswered.
adapter_only: Codex asks only in Plan mode.
model:
  - tool: AskUserQuestion
    input:
      questions:
        - {question: Which colours?, header: Colour, multiSelect: true, options: [{label: Red, description: Warm}, {label: Blue, description: Cool}]}
        - {question: Which wall?, header: Wall, multiSelect: false, options: [{label: North, description: Dark}, {label: South, description: Light}]}
  - {ask: Today?, options: [Yes, No]}
  - say: Later, then.
steps:
  - thread: {approvalPolicy: never}
  - {turn: Paint, until: item/tool/requestUserInput}
  - answer: {answers: {question: {answers: [Red, Blue]}, question2: {answers: [The ceiling]}}}
  - await: item/tool/requestUserInput
  - answer: {answers: {}}
  - await: turn/completed
  - model_got: {has: ["Red, Blue", The ceiling]}
