about: >-
  The desktop App opens a thread before the user types, sends the first message with its model inside the
  collaboration mode, and has a hidden thread name the chat. Reconstructed from reports of the App, not recorded.
model:
  - say: [Hello, " there."]
  - json: {title: A greeting}
steps:
  - connect: app
    client: codex_desktop
    capabilities:
      experimentalApi: true
      optOutNotificationMethods:
        [turn/diff/updated, warning, thread/compacted, thread/closed, project/changed, thread/project/updated,
         command/exec/outputDelta]
  - thread: {model: $other_model, historyMode: paginated, threadSource: user}
    save: {chat: /thread/id}
  - call: thread/list
    params: {}
    expect: {data: []}
  - turn: [{type: text, text: Say hello, text_elements: []}]
    params:
      clientUserMessageId: message-1
      model: null
      effort: null
      collaborationMode: {mode: default, settings: {model: $model, reasoning_effort: high, developer_instructions: null}}
    expect: {turn: {status: completed, items: [{text: Hello there.}]}}
  - model_got: {has: [Say hello], model: $model, effort: high}
  - thread: {model: gpt-5.5, ephemeral: true, threadSource: thread_title, approvalPolicy: never, sandbox: read-only}
  - turn: "Name this chat: Say hello"
    params:
      model: null
      outputSchema:
        $schema: https://json-schema.org/draft/2020-12/schema
        type: object
        properties: {title: {type: string}}
        required: [title]
        additionalProperties: false
    expect: {turn: {status: completed, items: [{text: '{"title":"A greeting"}'}]}}
  - call: thread/name/set
    params: {threadId: $chat, name: A greeting}
    then: [thread/name/updated]
  - call: thread/list
    params: {}
    expect: {data: [{id: $chat, name: A greeting, preview: Say hello}]}
