# Written by `codex-conform replay`.
# Left out: the field config.cloud of thread/start
# Left out: the field config.features of thread/start
# Left out: the field config.mcp_servers of thread/start
# Left out: the field config.skills of thread/start
# Left out: the field config.tools of thread/start
# Left out: the field config.web_search of thread/start
# Left out: the field environments of thread/start
# Left out: the field selectedCapabilityRoots of thread/start
# Left out: thread/readState/update, as it is not among the methods that are replayed
about: Replays the recording tui-prompt-approval.
files: {output1.txt: ""}
model:
  - [{think: [Greeting.]}, {say: [Hello, " world."]}]
  - [{json: {title: Say hello}}]
  - [{run: cat output1.txt, escalate: Need to write a file}]
  - [{say: [File written.]}]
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
  - {call: thread/start, params: {cwd: $workspace, ephemeral: false}, then: [thread/started], save: {thread2: /thread/id}}
  - {call: thread/read, params: {threadId: $thread2}}
  - {call: thread/turns/list, params: {threadId: $thread1, cursor: null, limit: 1, sortDirection: null, itemsView: null}, error: {code: -32600}}
  - {call: thread/turns/list, params: {threadId: $thread2, cursor: null, limit: 1, sortDirection: null, itemsView: null}, error: {code: -32600}}
  - {call: turn/start, params: {threadId: $thread1, clientUserMessageId: 367be321-0ae6-4a20-aa25-f360d68ebbfa, input: [{type: text, text: Say hello}], turnTrigger: user, additionalContext: null, cwd: null, runtimeWorkspaceRoots: null, approvalPolicy: on-request, approvalsReviewer: null, sandboxPolicy: null, permissions: null, model: $model, serviceTier: default, effort: null, summary: null, personality: null, outputSchema: null, collaborationMode: {mode: default, settings: {model: $model, reasoning_effort: null, developer_instructions: null}}}, save: {turn1: /turn/id}}
  - {await: item/completed, where: {item: {type: agentMessage, text: Hello world.}, threadId: $thread1}}
  - {await: turn/completed, where: {threadId: $thread1}, expect: {turn: {status: completed}}}
  - {call: plugin/installed, params: {cwds: [$workspace]}}
  - {call: config/read, params: {cwd: $workspace}}
  - {call: thread/start, params: {model: $model, modelProvider: $provider, cwd: $workspace, runtimeWorkspaceRoots: [], approvalPolicy: never, approvalsReviewer: null, sandbox: null, permissions: ":read-only", config: {}, serviceName: null, baseInstructions: null, developerInstructions: null, personality: null, ephemeral: true, historyMode: null, sessionStartSource: null, threadSource: thread_title, dynamicTools: []}, then: [thread/started], save: {thread3: /thread/id}}
  - {call: turn/start, params: {threadId: $thread3, clientUserMessageId: null, input: [{type: text, text: "…\n\nUser prompt:\nSay hello"}], turnTrigger: null, additionalContext: null, cwd: null, runtimeWorkspaceRoots: [], approvalPolicy: null, approvalsReviewer: null, sandboxPolicy: null, permissions: ":read-only", model: null, effort: null, summary: null, personality: null, outputSchema: {type: object, properties: {title: {type: string, minLength: 1, maxLength: 36}}, required: [title], additionalProperties: false}, collaborationMode: null}, save: {turn2: /turn/id}}
  - {await: turn/completed, where: {threadId: $thread3}, expect: {turn: {status: completed}}}
  - {call: thread/unsubscribe, params: {threadId: $thread3}}
  - {call: thread/read, params: {threadId: $thread1}}
  - {call: thread/name/set, params: {threadId: $thread1, name: Say hello}, then: [thread/name/updated]}
  - {call: turn/start, params: {threadId: $thread1, clientUserMessageId: bebb2bb2-d40b-49a2-8166-49836aa683ac, input: [{type: text, text: Write a file}], turnTrigger: user, additionalContext: null, cwd: null, runtimeWorkspaceRoots: null, approvalPolicy: on-request, approvalsReviewer: null, sandboxPolicy: null, permissions: null, model: $model, serviceTier: default, effort: null, summary: null, personality: null, outputSchema: null, collaborationMode: {mode: default, settings: {model: $model, reasoning_effort: null, developer_instructions: …}}}, save: {turn3: /turn/id}}
  - {await: item/commandExecution/requestApproval, where: {threadId: $thread1}}
  - {send: {id: $request, result: {decision: accept}}}
  - {await: item/completed, where: {item: {type: commandExecution}, threadId: $thread1}, expect: {item: {exitCode: 0}}, accepting: true}
  - {await: item/completed, where: {item: {type: agentMessage, text: File written.}, threadId: $thread1}}
  - {await: turn/completed, where: {threadId: $thread1}, expect: {turn: {status: completed}}}
  - {call: thread/unsubscribe, params: {threadId: $thread1}}
