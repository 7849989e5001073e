about: The sandbox keys of config.toml hold for Claude, and a project marked untrusted asks about everything.
adapter_only: The harness writes Codex's config.toml itself.
files:
  ~/.codex/config.toml: "\uFEFFmodel = \"gpt-5.5\"\r\n\r\n[sandbox_workspace_write]\r\nnetwork_access = true\r\nwritable_roots = [\"/srv\"]\r\n"
steps:
  - call: thread/start
    params: {cwd: $workspace, config: {projects: {}}}
    expect: {model: $model, approvalPolicy: on-request, sandbox: {networkAccess: true, writableRoots: [/srv]}}
    then: [thread/started]
  - call: config/value/write
    params: {keyPath: 'projects."$workspace".trust_level', value: untrusted, mergeStrategy: replace}
  - call: thread/start
    params: {cwd: $workspace}
    expect: {approvalPolicy: untrusted}
    then: [thread/started]
