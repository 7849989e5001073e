about: A collaboration mode's own model and effort win over the turn's.
model:
  - say: Hello.
steps:
  - thread
  - turn: Hi
    params:
      effort: low
      collaborationMode: {mode: default, settings: {model: $model, reasoning_effort: high}}
  - model_got: {effort: high}
