# Written by `codex-conform replay`.
about: Replays the recording tui-startup.
steps:
  - {connect: client1, handshake: false}
  - {call: initialize, params: {clientInfo: {name: codex-tui, title: null, version: "0.177.4"}, capabilities: {requiredHumanApproval: true, experimentalApi: true, requestAttestation: false, optOutNotificationMethods: null}}}
  - {send: {method: initialized}}
  - {call: account/read, params: {}}
  - {call: modelProvider/list, params: {}}
  - {call: model/list, params: {modelProvider: $provider, cursor: null, limit: null, includeHidden: true}}
  - {call: hooks/list, params: {cwds: [$workspace], threadId: null}}
  - {call: account/bedrock/checkGovCloudRequirements, params: {}}
  - {call: config/read, params: {includeLayers: true, cwd: $workspace}}
  - {call: account/read, params: {}}
  - {call: configRequirements/read}
  - {call: collaborationMode/list, params: {}}
  - {call: thread/start, params: {model: null, modelProvider: null, cwd: null, runtimeWorkspaceRoots: null, approvalPolicy: null, approvalsReviewer: null, sandbox: read-only, permissions: null, config: null, serviceName: null, baseInstructions: null, developerInstructions: null, personality: null, ephemeral: false, historyMode: paginated, sessionStartSource: null, threadSource: user, dynamicTools: [{type: namespace, name: codex_tui, description: …, tools: [{type: function, name: list_threads, description: …, inputSchema: {type: object, additionalProperties: false, properties: {limit: {type: integer, minimum: 1, maximum: 50}}, required: []}, outputSchema: null, deferLoading: true}, {type: function, name: list_archived_threads, description: …, inputSchema: {type: object, additionalProperties: false, properties: {limit: {type: integer, minimum: 1, maximum: 50}, cursor: {type: string}}, required: []}, outputSchema: null, deferLoading: true}, {type: function, name: read_thread, description: …, inputSchema: {type: object, additionalProperties: false, properties: {threadId: {type: string, minLength: 1}, cursor: {type: string}, turnLimit: {type: integer, minimum: 1, maximum: 10}, includeOutputs: {type: boolean}, maxOutputCharsPerItem: {type: integer, minimum: 0, maximum: 20000}}, required: [threadId]}, outputSchema: null, deferLoading: true}, {type: function, name: wait_threads, description: …, inputSchema: {type: object, additionalProperties: false, properties: {targets: {type: array, minItems: 1, maxItems: 8, items: {type: object, additionalProperties: false, properties: {threadId: {type: string, minLength: 1}, afterCursor: {type: string}}, required: [threadId]}}, timeoutMs: {type: integer, minimum: 0, maximum: 120000}}, required: [targets]}, outputSchema: null, deferLoading: true}, {type: function, name: set_thread_title, description: …, inputSchema: {type: object, additionalProperties: false, properties: {threadId: {type: string, minLength: 1}, title: {type: string, minLength: 1}}, required: [title]}, outputSchema: null, deferLoading: true}, {type: function, name: set_thread_archived, description: …, inputSchema: {type: object, additionalProperties: false, properties: {threadId: {type: string, minLength: 1}, archived: {type: boolean}}, required: [archived]}, outputSchema: null, deferLoading: true}]}]}, then: [thread/started], save: {thread1: /thread/id}}
  - {call: thread/list, params: {currentAccountOnly: true, cursor: null, limit: 100, sortKey: section_position, sortDirection: null, modelProviders: [], sourceKinds: [], archived: false, sectionId: 01984de2-8f74-7c91-a3b2-5c5e937cf318, cwd: null, useStateDbOnly: true, searchTerm: null, parentThreadId: null, ancestorThreadId: null}}
  - {call: thread/list, params: {cursor: null, limit: 100, sortKey: null, sortDirection: desc, modelProviders: [], sourceKinds: [subAgentThreadSpawn], archived: false, cwd: null, useStateDbOnly: true, searchTerm: null, parentThreadId: null, ancestorThreadId: $thread1}}
  - {call: skills/list, params: {cwds: [$workspace], forceReload: true}}
  - {call: plugin/installed, params: {cwds: [$workspace]}}
  - {call: thread/list, params: {currentAccountOnly: true, cursor: null, limit: 100, sortKey: section_position, sortDirection: null, modelProviders: [], sourceKinds: [exec, appServer], archived: false, sectionId: 01984de2-8f74-7c91-a3b2-5c5e937cf318, cwd: null, useStateDbOnly: true, searchTerm: null, parentThreadId: null, ancestorThreadId: null}}
  - {call: thread/list, params: {cursor: null, limit: 100, sortKey: null, sortDirection: desc, modelProviders: [], sourceKinds: [subAgentThreadSpawn], archived: true, cwd: null, useStateDbOnly: true, searchTerm: null, parentThreadId: null, ancestorThreadId: $thread1}}
  - {call: plugin/installed, params: {cwds: [$workspace]}}
  - {call: thread/loaded/list, params: {cursor: null, limit: null}}
  - {call: thread/list, params: {currentAccountOnly: true, cursor: null, limit: 10, sortKey: recency_at, sortDirection: null, modelProviders: [], sourceKinds: [], archived: false, cwd: null, useStateDbOnly: true, searchTerm: null, parentThreadId: null, ancestorThreadId: null}}
  - {call: thread/list, params: {currentAccountOnly: true, cursor: null, limit: 10, sortKey: recency_at, sortDirection: null, modelProviders: [], sourceKinds: [exec, appServer], archived: false, cwd: null, useStateDbOnly: true, searchTerm: null, parentThreadId: null, ancestorThreadId: null}}
  - {call: thread/read, params: {threadId: $thread1}}
  - {call: thread/turns/list, params: {threadId: $thread1, cursor: null, limit: 1, sortDirection: null, itemsView: null}, error: {code: -32600}}
