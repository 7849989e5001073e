about: A chat that names an OpenAI model runs on Claude, and the user is told.
adapter_only: Codex runs the model that is named.
model:
  - say: Hello.
steps:
  - thread
  - turn: Hi
    params: {model: gpt-5.5}
  - model_got: {model: $model}
