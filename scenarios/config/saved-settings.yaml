about: What a client saves becomes the default of new threads, also after a restart.
steps:
  - call: config/batchWrite
    params:
      edits:
        - {keyPath: model_reasoning_effort, value: high, mergeStrategy: replace}
        - {keyPath: approval_policy, value: never, mergeStrategy: replace}
    expect: {status: ok}
  - restart
  - call: thread/start
    params: {cwd: $workspace}
    expect: {reasoningEffort: high, approvalPolicy: never}
    then: [thread/started]
