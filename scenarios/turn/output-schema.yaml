about: A turn with a schema ends in that JSON, and the next turn is free text again.
model:
  - json: {answer: 4}
  - say: Plain.
steps:
  - thread
  - turn: Two and two?
    params:
      outputSchema: {type: object, properties: {answer: {type: number}}, required: [answer], additionalProperties: false}
    expect: {turn: {items: [{text: '{"answer":4}'}]}}
  - turn: And in words?
    expect: {turn: {items: [{text: Plain.}]}}
  - model_got: {has: [Two and two?, And in words?]}
