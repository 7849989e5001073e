about: One server runs a Claude chat and a Codex chat, lists and searches them together, and keeps each in its family.
only_on: codex-proxy
env: {CLAUDE_CODEX_RUNTIME_TYPE: ""}
model:
  - say: A walrus from Claude.
  - say: A walrus from Codex.
  - json: {title: Walruses}
steps:
  - {thread: {model: $model}, save: {on_claude: /thread/id}}
  - {turn: First, params: {model: sonnet}}
  - model_got: {model: sonnet}
  - {thread: {}, save: {on_codex: /thread/id}}
  - {turn: Second, params: {model: $model}}
  - model_got: {model: $model, lacks: [First]}
  - call: turn/start
    params: {threadId: $on_codex, model: opus, input: [{type: text, text: Move}]}
    error: {code: -32600}
  - call: thread/settings/update
    params: {threadId: $on_claude, model: $model}
    error: {code: -32600}
  - call: thread/list
    params: {}
    expect: {data: [{id: $on_codex}, {id: $on_claude}]}
  - call: thread/search
    params: {searchTerm: walrus}
    expect: {data: [{thread: {id: $on_codex}}, {thread: {id: $on_claude}}]}
  - thread: {ephemeral: true, threadSource: thread_title, model: $model, approvalPolicy: never, sandbox: read-only}
  - turn: Title this chat
    params: {outputSchema: {type: object, properties: {title: {type: string}}}}
  - model_got: {model: $model}
