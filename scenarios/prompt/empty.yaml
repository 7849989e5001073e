about: A turn without input carries the chat on, and one with a tool's output hands that to the model.
model:
  - say: Answer one.
  - say: More.
  - say: Thanks.
steps:
  - thread
  - turn: Question one
  - {turn: [], expect: {turn: {items: [{text: More.}]}}}
  - {turn: [], params: {toolOutput: {name: lookup, output: It is 42.}}}
  - model_got: {has: [More., It is 42.]}
