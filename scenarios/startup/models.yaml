about: The models and their efforts are those that Claude Code reports, and the default is marked.
adapter_only: Codex lists OpenAI's models.
steps:
  - call: model/list
    params: {}
    expect:
      data:
        - {id: opus, isDefault: false}
        - {id: fable}
        - {id: sonnet, isDefault: true, defaultReasoningEffort: medium}
        - id: haiku
          supportedReasoningEfforts:
            - reasoningEffort: low
            - reasoningEffort: medium
            - reasoningEffort: high
            - reasoningEffort: xhigh
            - reasoningEffort: max
  - call: model/list
    params: {cursor: nonsense}
    error: {code: -32600}
