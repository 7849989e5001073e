about: A batch with one bad edit, or with a stale version, changes nothing.
steps:
  - call: config/batchWrite
    params:
      edits:
        - {keyPath: model_reasoning_effort, value: high, mergeStrategy: replace}
        - {keyPath: sandbox_mode, value: padded-cell, mergeStrategy: replace}
    error: {code: -32600}
  - call: config/value/write
    params: {keyPath: model_reasoning_effort, value: high, mergeStrategy: replace, expectedVersion: stale}
    error: {code: -32600}
  - call: thread/start
    params: {cwd: $workspace}
    expect: {reasoningEffort: null}
    then: [thread/started]
