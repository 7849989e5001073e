about: A change of model holds from the turn's next call to its end. Claude Code cannot change its effort within a turn.
adapter_only: Codex changes a running turn only to a model of its own catalogue.
model:
  - [{say: [Half, " done."], hold: true}, run: echo step]
  - say: Done.
  - say: Next.
steps:
  - thread: {sandbox: danger-full-access, approvalPolicy: never}
  - {turn: Start, until: item/agentMessage/delta}
  - {call: turn/settings/update, params: {threadId: $thread, turnId: $turn, effort: high}, expect: {status: targetUnavailable}}
  - {call: turn/settings/update, params: {threadId: $thread, turnId: $turn, model: $other_model}, expect: {status: applied}}
  - release
  - await: turn/completed
  - model_got: {model: $other_model}
  - turn: Again
  - model_got: {model: $model}
