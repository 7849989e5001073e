about: A saved provider shows only as its safe projection, and a new thread's turn says why it cannot run there.
adapter_only: These are the adapter's settings.
model:
  - say: Hello.
steps:
  - call: config/value/write
    params: {keyPath: provider_loop_provider, value: pasted-secret, mergeStrategy: replace}
  - call: config/read
    params: {includeLayers: true}
    expect:
      config: {provider_loop_provider: null, provider_loop_config: {selection: {issues: [{code: unknown-provider}]}}}
      layers: [{config: {provider_loop_provider: null}}]
  - call: config/value/write
    params: {keyPath: provider_loop_provider, value: codex, mergeStrategy: replace}
  - call: config/read
    params: {}
    expect: {config: {provider_loop_config: {selection: {loopId: codex-jsonl-proxy, runtimeType: codex-proxy, issues: []}}}}
  - thread
  - call: turn/start
    params: {threadId: $thread, input: [{type: text, text: Hi}]}
    error: {code: -32600}
  - call: config/value/write
    params: {keyPath: provider_loop_provider, value: null, mergeStrategy: replace}
  - turn: Hi
