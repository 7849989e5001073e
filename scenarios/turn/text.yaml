about: A plain turn streams its answer.
model:
  - say: [Hello, " world."]
steps:
  - thread
  - turn: Say hello
    expect: {turn: {status: completed, items: [{text: Hello world.}]}}
  - model_got: {has: [Say hello], model: $model}
