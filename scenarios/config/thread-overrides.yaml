about: A thread's `config` overrides take dotted keys, and its own params win over them.
steps:
  - call: thread/start
    params:
      cwd: $workspace
      approvalPolicy: untrusted
      config:
        approval_policy: never
        model_reasoning_effort: low
        sandbox_mode: workspace-write
        sandbox_workspace_write.network_access: true
    expect: {approvalPolicy: untrusted, reasoningEffort: low, sandbox: {networkAccess: true}}
    then: [thread/started]
