about: A resumed thread has the settings of its last turn, unless the request overrides them.
model:
  - say: One.
  - say: Two.
steps:
  - thread
  - turn: First
    params: {effort: high}
  - restart
  - call: thread/resume
    params: {threadId: $thread, excludeTurns: true, approvalPolicy: untrusted, developerInstructions: Be curt.}
    expect: {reasoningEffort: high, approvalPolicy: untrusted}
    then: [thread/goal/cleared]
  - turn: Second
  - model_got: {effort: high}
