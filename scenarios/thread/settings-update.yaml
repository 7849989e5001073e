about: Updated settings are announced and apply to the next turn.
model:
  - say: Hello.
steps:
  - thread
  - call: thread/settings/update
    params: {threadId: $thread, effort: high, approvalPolicy: never, sandboxPolicy: {type: readOnly}}
    then: [thread/settings/updated]
  - turn: Hi
  - model_got: {effort: high}
