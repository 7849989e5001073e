about: >-
  The desktop App starts: a short connection that checks for requirements, and then its own, with string ids and no
  `initialized`. Reconstructed from reports of the App, not recorded.
steps:
  - connect: probe
    handshake: false
  - send: {id: network-initialize, method: initialize, params: {clientInfo: {name: codex_desktop, version: "26.1013"}}}
  - await: network-initialize
    expect: {result: {codexHome: $home/.codex}}
  - await: remoteControl/status/changed
  - call: configRequirements/read
    expect: {requirements: null}
  - restart
  - connect: app
    handshake: false
  - send:
      id: __codex_initialize__
      method: initialize
      params:
        clientInfo: {name: codex_desktop, title: Codex Desktop, version: "26.1013"}
        capabilities:
          experimentalApi: true
          optOutNotificationMethods:
            [turn/diff/updated, warning, thread/compacted, thread/closed, project/changed, thread/project/updated,
             command/exec/outputDelta]
  - await: __codex_initialize__
    expect: {result: {codexHome: $home/.codex}}
  - await: remoteControl/status/changed
  - call: account/read
    params: {refreshToken: false}
    expect: {requiresOpenaiAuth: false}
  - call: getAuthStatus
    params: {includeToken: false, refreshToken: false}
    expect: {authToken: null, requiresOpenaiAuth: false}
  - call: account/bedrock/checkGovCloudRequirements
    params: {}
    expect: {isGovCloud: false, shouldWarn: false}
  - call: project/list
    params: {}
    expect: {data: [], nextCursor: null}
  - call: collaborationMode/list
    params: {}
    expect: {data: [{mode: plan, model: null}, {mode: default, model: null}]}
  - call: permissionProfile/list
    params: {}
    expect: {data: [{id: ":read-only"}, {id: ":workspace"}, {id: ":danger-full-access"}]}
  - call: thread/list
    params: {limit: 50, sortKey: updated_at, archived: false}
    expect: {data: []}
  - call: threadSection/list
    params: {}
