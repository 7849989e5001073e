about: >-
  At start-up the desktop App gets the account and the settings with which it shows Claude's models and its usual
  permissions. Reconstructed from reports of the App, not recorded.
adapter_only: These answers are the ones that make the App accept a provider other than OpenAI.
steps:
  - connect: app
    client: codex_desktop
    capabilities:
      experimentalApi: true
      optOutNotificationMethods:
        [turn/diff/updated, warning, thread/compacted, thread/closed, project/changed, thread/project/updated,
         command/exec/outputDelta]
  - call: account/read
    params: {refreshToken: false}
    expect: {account: {type: amazonBedrock}, requiresOpenaiAuth: false}
  - call: getAuthStatus
    params: {includeToken: false, refreshToken: false}
    expect: {authMethod: amazonBedrock, authToken: null, requiresOpenaiAuth: false}
  - call: experimentalFeature/enablement/set
    params: {enablement: {a_feature_of_a_later_app: true}}
  - call: config/read
    params: {includeLayers: false}
    expect: {config: {approval_policy: on-request, sandbox_mode: workspace-write, sandbox_workspace_write: null}}
  - call: config/batchWrite
    params: {edits: [{keyPath: mcp_servers.node_repl, value: {command: node_repl, enabled: false}, mergeStrategy: replace}]}
    expect: {status: ok}
  - call: collaborationMode/list
    params: {}
    expect: {data: [{mode: plan, reasoning_effort: null}, {mode: default, reasoning_effort: null}]}
  - call: model/list
    params: {includeHidden: true}
  - call: skills/list
    params: {cwds: [$workspace]}
