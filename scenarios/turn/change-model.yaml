about: The model and the effort change between turns, and stay changed.
model:
  - say: One.
  - say: Two.
  - say: Three.
steps:
  - thread
  - turn: First
  - turn: Second
    params: {model: $other_model, effort: low}
  - model_got: {model: $other_model, effort: low, has: [First, Second]}
  - turn: Third
  - model_got: {model: $other_model, effort: low}
