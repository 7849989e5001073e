about: A client's title thread names an OpenAI model and a schema draft that Claude lacks, and still gets its JSON.
adapter_only: Codex runs the model that is named.
model:
  - json: {title: Walrus care}
steps:
  - thread: {ephemeral: true, threadSource: thread_title, model: gpt-6-luna, approvalPolicy: never, sandbox: read-only}
  - turn: Title this chat
    params:
      outputSchema:
        $schema: https://json-schema.org/draft/2020-12/schema
        type: object
        properties: {title: {type: string}}
        required: [title]
    expect: {turn: {items: [{text: '{"title":"Walrus care"}'}]}}
  - model_got: {model: haiku}
