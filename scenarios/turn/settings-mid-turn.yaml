about: A change to the running turn's effort applies to its next model call, and not to the next turn.
model:
  - [{say: [Half, " done."], hold: true}, run: echo step]
  - say: Done.
  - say: Next.
steps:
  - thread: {sandbox: danger-full-access, approvalPolicy: never, config: {features.step_model_switching: true}}
  - {turn: Start, params: {effort: low}, until: item/agentMessage/delta}
  - {call: turn/settings/update, params: {threadId: $thread, turnId: none, effort: high}, expect: {status: targetUnavailable}}
  - {call: turn/settings/update, params: {threadId: $thread, turnId: $turn, effort: high}, expect: {status: applied}}
  - release
  - await: turn/completed
  - model_got: {effort: high}
  - {call: turn/settings/update, params: {threadId: $thread, turnId: $turn, effort: high}, expect: {status: targetUnavailable}}
  - turn: Again
  - model_got: {effort: low}
