about: The variable takes web search away until a client saves a mode, and a thread's own config wins over both.
adapter_only: It is about Claude Code's tool.
# With tool search on, real Claude Code lists WebSearch only once the model asks for it.
env: {CLAUDE_CODEX_WEBSEARCH: "0", ENABLE_TOOL_SEARCH: "false"}
model:
  - say: One.
  - say: Two.
  - say: Three.
steps:
  - call: config/read
    params: {}
    expect: {config: {web_search: disabled}}
  - call: modelProvider/capabilities/read
    params: {}
    expect: {webSearch: false}
  - thread
  - turn: First
  - model_got: {tools: {WebSearch: false}}
  - call: config/value/write
    params: {keyPath: web_search, value: cached, mergeStrategy: replace}
  - call: modelProvider/capabilities/read
    params: {}
    expect: {webSearch: true}
  - turn: Second
  - model_got: {tools: {WebSearch: true}, has: [First, Second]}
  - thread: {config: {web_search: disabled}}
  - turn: Third
  - model_got: {tools: {WebSearch: false}}
