# How the adapter differs from real Codex on purpose. `codex-conform diff` fails on any other difference,
# and on any line here that no longer applies. docs/harness.md has the format.

- reason: The adapter's output is also valid for clients of Codex 0.163.0, whose schema lacks these fields.
  everywhere:
    - thread.daybreakProgramPropagationEnrolled is false in Codex, nothing in the adapter
    - 'turn.metadata is {data: []} in Codex, nothing in the adapter'
    - 'thread/settings/updated.threadSettings.environments is [{cwd: $workspace, environmentId: local, runtimeWorkspaceRoots: [$workspace]}] in Codex, nothing in the adapter'
    - configRequirements/read.supportsIndependentSpeedModes is true in Codex, nothing in the adapter
  in:
    platform/empty:
      - account/gatewayOAuth/read.supportsDeviceAuth is false in Codex, nothing in the adapter

- reason: A thread is a row in a database, so it has no rollout file.
  everywhere:
    - thread.path is $home/.codex/sessions/<date>/rollout-thread#.jsonl in Codex, nothing in the adapter
    - thread.path is $home/.codex/archived_sessions/<date>/rollout-thread#.jsonl in Codex, nothing in the adapter
  in:
    metadata/git:
      - getConversationSummary.summary.path is $home/.codex/sessions/<date>/rollout-thread#.jsonl in Codex, nothing in the adapter

- reason: Claude Code runs commands itself, and does not offer them as terminals that a client can write to.
  everywhere:
    - commandExecution.processId is <pid> in Codex, nothing in the adapter
    - commandExecution.source is unifiedExecStartup in Codex, agent in the adapter

- reason: Each model has its own context window.
  everywhere:
    - thread/tokenUsage/updated.tokenUsage.modelContextWindow is 258400 in Codex, 1000000 in the adapter

- reason: Claude has no ChatGPT rate limits, and the App raises a banner for each of these.
  everywhere:
    - only Codex has < account/rateLimits/updated

- reason: Codex never completes an item that is cancelled or cut off. The adapter completes every item.
  in:
    approval/file-cancel:
      - only the adapter has < item/completed fileChange
    failure/cut-stream:
      - only the adapter has < item/completed agentMessage
    interrupt/streaming:
      - only the adapter has < item/completed agentMessage

- reason: A refused edit shows as declined, so that the user can see what Claude tried. Codex shows nothing.
  in:
    approval/never:
      - only the adapter has < item/started fileChange
      - only the adapter has < item/completed fileChange

- reason: Claude Code asks about a call before its reply has ended, so that reply's usage is not known yet.
  in:
    clients/approval-outlives-client:
      - only Codex has < thread/tokenUsage/updated

- reason: Every client that resumes a thread gets its usage, so that its context gauge is right at once.
  in:
    clients/shared-stream:
      - only the adapter has < thread/tokenUsage/updated
    recorded/tui-model-resume:
      - only the adapter has < thread/tokenUsage/updated

- reason: The same refusal, with the same code, in other words. No client is known to match them.
  in:
    config/failed-batch:
      - 'config/batchWrite.message is "Invalid configuration: unknown variant … (145 bytes, sum ee3b6320) in Codex, "Invalid configuration: sandbox_mode: un… (138 bytes, sum 10e99245) in the adapter'
    platform/empty:
      - userVerification/status.unavailableMessage is "User verification is not available in this build or account." in Codex, "User verification needs an OpenAI account." in the adapter
    project/errors:
      - 'project/create.message is "Invalid request: AbsolutePathBuf deserialized without a base path" in Codex, "project root must be absolute: relative" in the adapter'
    thread/malformed-id:
      - 'thread/read.message is "invalid thread id: invalid character: e… (123 bytes, sum c6681108) in Codex, "invalid thread id: invalid character: found `.` at 0" in the adapter'
      - 'thread/resume.message is "invalid session id: invalid character: … (124 bytes, sum a54023de) in Codex, "invalid session id: invalid character: found `n` at 0" in the adapter'
      - 'thread/delete.message is "invalid thread id: invalid length: expected length 32 for simple format, found 0" in Codex, "invalid thread id: invalid length: found 0" in the adapter'
    thread/start-permissions:
      - 'thread/start.message is "failed to load configuration: default_permissions refers to unknown built-in profile `:everything`" in Codex, "unknown permission profile `:everything`; use one of :read-only, :workspace, :danger-full-access" in the adapter'

- reason: The adapter never writes the user's config.toml.
  in:
    config/saved-settings:
      - config/batchWrite.filePath is $home/.codex/config.toml in Codex, $home/.codex/claude-codex-adapter/config.json in the adapter
    recorded/tui-model-resume:
      - config/batchWrite.filePath is $home/.codex/config.toml in Codex, $home/.codex/claude-codex-adapter/config.json in the adapter

- reason: The adapter gives the most exact code that the protocol has for a failure of Claude's API.
  in:
    failure/bad-request:
      - error.error.codexErrorInfo is other in Codex, badRequest in the adapter
      - turn.error.codexErrorInfo is other in Codex, badRequest in the adapter
      - turn.error.codexErrorInfo is other in Codex, badRequest in the adapter
    failure/rate-limit:
      - 'error.error.codexErrorInfo is {responseTooManyFailedAttempts: {httpStatusCode: 429}} in Codex, rateLimitExceeded in the adapter'
      - 'turn.error.codexErrorInfo is {responseTooManyFailedAttempts: {httpStatusCode: 429}} in Codex, rateLimitExceeded in the adapter'
    failure/retry-succeeds:
      - error.error.codexErrorInfo.responseStreamDisconnected.httpStatusCode is nothing in Codex, 500 in the adapter

- reason: A failure of the model's API is told in the words of the agent that met it.
  in:
    failure/bad-request:
      - 'error.error.message is "{\"type\":\"error\",\"error\":{\"type\":\"invalid_request_error\",\"message\":\"scripted failure\"}}" in Codex, "API Error: 400 scripted failure" in the adapter'
      - 'turn.error.message is "{\"type\":\"error\",\"error\":{\"type\":\"invalid_request_error\",\"message\":\"scripted failure\"}}" in Codex, "API Error: 400 scripted failure" in the adapter'
      - 'turn.error.message is "{\"type\":\"error\",\"error\":{\"type\":\"invalid_request_error\",\"message\":\"scripted failure\"}}" in Codex, "API Error: 400 scripted failure" in the adapter'
    failure/cut-stream:
      - 'error.error.additionalDetails is "stream disconnected before completion: Transport error: network error: error decoding response body" in Codex, "The connection to Claude''s API failed" in the adapter'
    failure/rate-limit:
      - 'error.error.message is "exceeded retry limit, last status: 429 Too Many Requests" in Codex, "API Error: Request rejected (429) · scripted failure" in the adapter'
      - 'turn.error.message is "exceeded retry limit, last status: 429 Too Many Requests" in Codex, "API Error: Request rejected (429) · scripted failure" in the adapter'
    failure/retry-succeeds:
      - error.error.additionalDetails is "We’re currently experiencing high demand, which may cause temporary errors." in Codex, "Claude's API answered 500 (server_error)" in the adapter
    failure/server-error:
      - 'error.error.message is "We’re currently experiencing high demand, which may cause temporary errors." in Codex, "API Error: 500 scripted failure. This i… (166 bytes, sum 5e9054c5) in the adapter'
      - 'turn.error.message is "We’re currently experiencing high demand, which may cause temporary errors." in Codex, "API Error: 500 scripted failure. This i… (166 bytes, sum 5e9054c5) in the adapter'

- reason: A call that is cut off or interrupted has still used its input tokens, and the adapter counts them.
  in:
    failure/cut-stream:
      - only the adapter has < thread/tokenUsage/updated
      - thread/tokenUsage/updated.tokenUsage.total.cachedInputTokens is 20 in Codex, 40 in the adapter
      - thread/tokenUsage/updated.tokenUsage.total.inputTokens is 100 in Codex, 200 in the adapter
      - thread/tokenUsage/updated.tokenUsage.total.outputTokens is 10 in Codex, 11 in the adapter
      - thread/tokenUsage/updated.tokenUsage.total.totalTokens is 110 in Codex, 211 in the adapter
    interrupt/streaming:
      - only the adapter has < thread/tokenUsage/updated
      - thread/tokenUsage/updated.tokenUsage.total.cachedInputTokens is 20 in Codex, 40 in the adapter
      - thread/tokenUsage/updated.tokenUsage.total.inputTokens is 100 in Codex, 200 in the adapter
      - thread/tokenUsage/updated.tokenUsage.total.outputTokens is 10 in Codex, 11 in the adapter
      - thread/tokenUsage/updated.tokenUsage.total.totalTokens is 110 in Codex, 211 in the adapter

- reason: Codex resolves an approval after its turn has ended. The adapter resolves it first.
  in:
    interrupt/approval:
      - only the adapter has < serverRequest/resolved
      - only the adapter has < thread/status/changed active
      - only Codex has < serverRequest/resolved

- reason: Text that was streamed before a crash is kept. Codex loses it.
  in:
    resume/after-kill:
      - thread/items/list.nextCursor is nothing in Codex, <cursor> in the adapter
      - turn.items[] is nothing in Codex, agentMessage in the adapter

- reason: The App hides its Plan switch unless the modes name no effort.
  in:
    app/start-up:
      - collaborationMode/list.data[].reasoning_effort is medium in Codex, nothing in the adapter
    recorded/tui-model-resume:
      - collaborationMode/list.data[].reasoning_effort is medium in Codex, nothing in the adapter
    recorded/tui-prompt-approval:
      - collaborationMode/list.data[].reasoning_effort is medium in Codex, nothing in the adapter
    recorded/tui-startup:
      - collaborationMode/list.data[].reasoning_effort is medium in Codex, nothing in the adapter
    startup/modes-and-profiles:
      - collaborationMode/list.data[].reasoning_effort is medium in Codex, nothing in the adapter

- reason: Codex takes an unknown thread for an old one here, and calls the method unsupported.
  in:
    thread/unknown-id:
      - thread/items/list.code is -32601 in Codex, -32600 in the adapter
      - 'thread/items/list.message is "thread/items/list is not supported yet" in Codex, "thread not loaded: thread#" in the adapter'

- reason: Codex warns of a model that its catalogue lacks.
  in:
    turn/change-model:
      - only Codex has < warning
      - only Codex has < warning

- reason: Codex's built-in text for a mode is about its own tools, and Claude does not get it.
  in:
    app/new-chat:
      - 'thread/settings/updated.threadSettings.collaborationMode.settings.developer_instructions is "# Collaboration Mode: Default\n\nYou ar… (133 bytes, sum ef091af9) in Codex, nothing in the adapter'
    recorded/tui-model-resume:
      - 'thread/settings/updated.threadSettings.collaborationMode.settings.developer_instructions is "# Collaboration Mode: Default\n\nYou ar… (133 bytes, sum ef091af9) in Codex, nothing in the adapter'
      - 'thread/settings/updated.threadSettings.collaborationMode.settings.developer_instructions is "# Collaboration Mode: Default\n\nYou ar… (133 bytes, sum ef091af9) in Codex, nothing in the adapter'
    turn/collaboration-mode:
      - 'thread/settings/updated.threadSettings.collaborationMode.settings.developer_instructions is "# Collaboration Mode: Default\n\nYou ar… (133 bytes, sum ef091af9) in Codex, nothing in the adapter'

- reason: A chat cannot run on one of OpenAI's models, and a title thread that names one runs on a small Claude model.
  in:
    app/new-chat:
      - thread/start.model is $model in Codex, gpt-5.5 in the adapter
      - thread/start.model is $model in Codex, haiku in the adapter
      - thread.model is $model in Codex, haiku in the adapter
      - thread.model is $model in Codex, haiku in the adapter

- reason: The App hides Claude's models and holds back queued messages unless the account is Amazon Bedrock's.
  in:
    app/start-up:
      - 'account/read.account is nothing in Codex, {type: amazonBedrock} in the adapter'
      - getAuthStatus.authMethod is nothing in Codex, amazonBedrock in the adapter

- reason: The user answers every approval.
  in:
    recorded/python-sdk:
      - only the adapter has < thread/status/changed active
      - only the adapter has < item/commandExecution/requestApproval
      - only the adapter has > item/commandExecution/requestApproval ok
      - only the adapter has < serverRequest/resolved
      - only the adapter has < thread/status/changed active

- reason: The adapter shows a command line whole, and does not sort it into reads and searches.
  in:
    recorded/tui-prompt-approval:
      - 'item/commandExecution/requestApproval.commandActions[] is {type: read, command: "cat output1.txt", name: output1.txt, path: $workspace/output1.txt} in Codex, {type: unknown, command: "cat output1.txt"} in the adapter'

- reason: Claude Code is the only provider, and a client cannot edit it.
  everywhere:
    - modelProvider/list.canChangeDefault is true in Codex, false in the adapter
    - modelProvider/list.data[].baseUrl is $model_url/v1 in Codex, nothing in the adapter
    - modelProvider/list.data[].canEdit is true in Codex, false in the adapter
    - modelProvider/list.data[].name is Mock in Codex, "Claude Code" in the adapter
    - 'modelProvider/list.data[] is {id: openai, canEdit: false, name: OpenAI, settings: {type: openai}} in Codex, nothing in the adapter'

- reason: Each server lists its own models.
  everywhere:
    - 'model/list.data is [{id: gpt-6.3-astra, additionalSpeedTier… (15136 bytes, sum 5563ab06) in Codex, [{id: $other_model, additionalSpeedTiers… (2808 bytes, sum bb4cc6c8) in the adapter'

- reason: The adapter reports its own settings, and not the harness's configuration of Codex.
  in:
    recorded/tui-model-resume:
      - 'config/read.config is {allow_login_shell: true, analytics: {en… (1554 bytes, sum 9c048b88) in Codex, {approval_policy: on-request, mcp_server… (322 bytes, sum 6b78a48f) in the adapter'
      - 'config/read.layers is [{config: {analytics: {enabled: false}, … (495 bytes, sum d4de7859) in Codex, [{config: {}, name: {type: user, file: $home/.codex/claude-codex-adapter/config.json}, version: <digest>}] in the adapter'
      - 'config/read.origins is {analytics.enabled: {name: {type: user, … (1125 bytes, sum eb83756a) in Codex, {mcp_servers: {name: {type: user, file: $home/.codex/claude-codex-adapter/config.json}, version: <digest>}} in the adapter'
      - 'config/read.config is {allow_login_shell: true, analytics: {en… (1592 bytes, sum 68ce7d45) in Codex, {approval_policy: on-request, mcp_server… (328 bytes, sum 9a90c60) in the adapter'
      - 'config/read.origins is {analytics.enabled: {name: {type: user, … (1222 bytes, sum 17731) in Codex, {mcp_servers: {name: {type: user, file: … (326 bytes, sum 95cea422) in the adapter'
    recorded/tui-prompt-approval:
      - 'config/read.config is {allow_login_shell: true, analytics: {en… (1554 bytes, sum 9c048b88) in Codex, {approval_policy: on-request, mcp_server… (322 bytes, sum 6b78a48f) in the adapter'
      - 'config/read.layers is [{config: {analytics: {enabled: false}, … (495 bytes, sum d4de7859) in Codex, [{config: {}, name: {type: user, file: $home/.codex/claude-codex-adapter/config.json}, version: <digest>}] in the adapter'
      - 'config/read.origins is {analytics.enabled: {name: {type: user, … (1125 bytes, sum eb83756a) in Codex, {mcp_servers: {name: {type: user, file: $home/.codex/claude-codex-adapter/config.json}, version: <digest>}} in the adapter'
      - 'config/read.config is {allow_login_shell: true, analytics: {en… (1554 bytes, sum 9c048b88) in Codex, {approval_policy: on-request, mcp_server… (322 bytes, sum 6b78a48f) in the adapter'
      - 'config/read.origins is {analytics.enabled: {name: {type: user, … (1125 bytes, sum eb83756a) in Codex, {mcp_servers: {name: {type: user, file: $home/.codex/claude-codex-adapter/config.json}, version: <digest>}} in the adapter'
    recorded/tui-startup:
      - 'config/read.config is {allow_login_shell: true, analytics: {en… (1554 bytes, sum 9c048b88) in Codex, {approval_policy: on-request, mcp_server… (322 bytes, sum 6b78a48f) in the adapter'
      - 'config/read.layers is [{config: {analytics: {enabled: false}, … (495 bytes, sum d4de7859) in Codex, [{config: {}, name: {type: user, file: $home/.codex/claude-codex-adapter/config.json}, version: <digest>}] in the adapter'
      - 'config/read.origins is {analytics.enabled: {name: {type: user, … (1125 bytes, sum eb83756a) in Codex, {mcp_servers: {name: {type: user, file: $home/.codex/claude-codex-adapter/config.json}, version: <digest>}} in the adapter'

- reason: Codex ships skills of its own.
  everywhere:
    - 'skills/list.data[].skills[] is {description: "Build and enable a custom… (277 bytes, sum 2c93b634) in Codex, nothing in the adapter'
    - 'skills/list.data[].skills[] is {description: "Generate or edit raster i… (577 bytes, sum d723a58) in Codex, nothing in the adapter'
    - 'skills/list.data[].skills[] is {description: "API first-timers, Codex/W… (676 bytes, sum 934930bb) in Codex, nothing in the adapter'
    - 'skills/list.data[].skills[] is {description: "Perform a read-only, defe… (558 bytes, sum f8467847) in Codex, nothing in the adapter'
    - 'skills/list.data[].skills[] is {description: "Create or update a Codex … (531 bytes, sum 1ced7656) in Codex, nothing in the adapter'
    - 'skills/list.data[].skills[] is {description: "Install Codex skills into… (728 bytes, sum 641a0c0c) in Codex, nothing in the adapter'

- reason: The adapter tells of a settings change only if something that it uses has changed.
  in:
    recorded/tui-model-resume:
      - only Codex has < thread/settings/updated
    recorded/tui-prompt-approval:
      - only Codex has < thread/settings/updated
      - only Codex has < thread/settings/updated

- reason: The field is optional, and Codex 0.163.0, the version that the adapter reports, does not have it.
  everywhere:
    - fs/getMetadata.sizeBytes is 2 in Codex, nothing in the adapter
    - process/exited.outputDrainTimedOut is false in Codex, nothing in the adapter
    - process/exited.outputDrainTimedOut is true in Codex, nothing in the adapter

- reason: A refused read mark does not carry the current state. A client has it from the last change, or reads the thread.
  in:
    metadata/read-state:
      - 'thread/readState/update.data is {readState: {revision: id#}, reason: readStateConflict} in Codex, nothing in the adapter'

- reason: Each server names its own provider.
  in:
    platform/empty:
      - account/gatewayOAuth/read.providerName is Mock in Codex, "Claude Code" in the adapter

- reason: The adapter counts its threads and turns, and not its open requests.
  in:
    platform/server:
      - server/diagnostics.gauges[].name is app.requests.in_flight in Codex, core.threads.live in the adapter
      - server/diagnostics.gauges[].name is app.requests.queued in Codex, core.turns.active in the adapter
      - 'server/diagnostics.gauges[] is {name: core.threads.live, value: 1} in Codex, nothing in the adapter'

- reason: The adapter warns of a cut AGENTS.md in its own words.
  in:
    setup/agents-md:
      - warning.message is "Loaded only 13 of 27 bytes from `$works… (245 bytes, sum 9b38b88f) in Codex, "Claude gets only the first 13 bytes of $workspace/a/b/c/AGENTS.md. Raise `project_doc_max_bytes` for more." in the adapter

- reason: Both ignore a project's `notify`. The adapter reads few keys of that file, and warns of none that it passes over.
  in:
    setup/notify:
      - only Codex has < configWarning

- reason: Claude is given none of Codex's memories, so they are never ready.
  in:
    setup/empty:
      - memory/status.v2Ready is true in Codex, false in the adapter

- reason: Claude Code gives no exit code for a command that was stopped.
  in:
    background/terminals:
      - commandExecution.durationMs is <time> in Codex, nothing in the adapter
      - commandExecution.exitCode is <killed> in Codex, nothing in the adapter
      - commandExecution.durationMs is <time> in Codex, nothing in the adapter
      - commandExecution.exitCode is <killed> in Codex, nothing in the adapter

- reason: A search names its whole path, and not only the last part.
  in:
    command/explores:
      - commandExecution.commandActions[].path is flock.txt in Codex, farm/flock.txt in the adapter
      - commandExecution.commandActions[].path is flock.txt in Codex, farm/flock.txt in the adapter

- reason: Claude Code does not report what a compaction used. It reports the new size once the compaction is over.
  in:
    compact/manual:
      - only the adapter has < item/completed contextCompaction
      - thread/tokenUsage/updated.tokenUsage.last.cachedInputTokens is 20 in Codex, 0 in the adapter
      - thread/tokenUsage/updated.tokenUsage.last.inputTokens is 100 in Codex, 0 in the adapter
      - thread/tokenUsage/updated.tokenUsage.last.outputTokens is 10 in Codex, 0 in the adapter
      - thread/tokenUsage/updated.tokenUsage.last.totalTokens is 110 in Codex, <estimate> in the adapter
      - only Codex has < thread/tokenUsage/updated
      - only Codex has < thread/tokenUsage/updated
      - only Codex has < item/completed contextCompaction
      - thread/tokenUsage/updated.tokenUsage.total.cachedInputTokens is 80 in Codex, 60 in the adapter
      - thread/tokenUsage/updated.tokenUsage.total.inputTokens is 400 in Codex, 300 in the adapter
      - thread/tokenUsage/updated.tokenUsage.total.outputTokens is 40 in Codex, 30 in the adapter
      - thread/tokenUsage/updated.tokenUsage.total.totalTokens is 440 in Codex, 330 in the adapter
    revert/across-compaction:
      - only the adapter has < item/completed contextCompaction
      - thread/tokenUsage/updated.tokenUsage.last.cachedInputTokens is 20 in Codex, 0 in the adapter
      - thread/tokenUsage/updated.tokenUsage.last.inputTokens is 100 in Codex, 0 in the adapter
      - thread/tokenUsage/updated.tokenUsage.last.outputTokens is 10 in Codex, 0 in the adapter
      - thread/tokenUsage/updated.tokenUsage.last.totalTokens is 110 in Codex, <estimate> in the adapter
      - only Codex has < thread/tokenUsage/updated
      - only Codex has < thread/tokenUsage/updated
      - only Codex has < item/completed contextCompaction
      - thread/tokenUsage/updated.tokenUsage.total.cachedInputTokens is 80 in Codex, 60 in the adapter
      - thread/tokenUsage/updated.tokenUsage.total.inputTokens is 400 in Codex, 300 in the adapter
      - thread/tokenUsage/updated.tokenUsage.total.outputTokens is 40 in Codex, 30 in the adapter
      - thread/tokenUsage/updated.tokenUsage.total.totalTokens is 440 in Codex, 330 in the adapter
      - thread/tokenUsage/updated.tokenUsage.total.cachedInputTokens is 80 in Codex, 60 in the adapter
      - thread/tokenUsage/updated.tokenUsage.total.inputTokens is 400 in Codex, 300 in the adapter
      - thread/tokenUsage/updated.tokenUsage.total.outputTokens is 40 in Codex, 30 in the adapter
      - thread/tokenUsage/updated.tokenUsage.total.totalTokens is 440 in Codex, 330 in the adapter

- reason: Claude Code has its own instructions for Plan mode, so Codex's are not sent.
  in:
    plan/proposed:
      - thread/settings/updated.threadSettings.collaborationMode.settings.developer_instructions is "# Plan Mode (Conversational)\n\nYou wor… (133 bytes, sum 9349ab2e) in Codex, nothing in the adapter
      - 'thread/settings/updated.threadSettings.collaborationMode.settings.developer_instructions is "# Collaboration Mode: Default\n\nYou ar… (133 bytes, sum ef091af9) in Codex, nothing in the adapter'

- reason: Claude's plan is a tool call, so the model is called once more and ends the turn with a message.
  in:
    plan/proposed:
      - only the adapter has < item/started agentMessage
      - only the adapter has < item/agentMessage/delta
      - only the adapter has < item/completed agentMessage
      - only the adapter has < thread/tokenUsage/updated
      - only the adapter has < thread/readState/changed
      - turn.items[] is nothing in Codex, agentMessage in the adapter
      - turn.itemsView is notLoaded in Codex, summary in the adapter
      - thread/tokenUsage/updated.tokenUsage.total.cachedInputTokens is 60 in Codex, 80 in the adapter
      - thread/tokenUsage/updated.tokenUsage.total.inputTokens is 300 in Codex, 400 in the adapter
      - thread/tokenUsage/updated.tokenUsage.total.outputTokens is 30 in Codex, 40 in the adapter
      - thread/tokenUsage/updated.tokenUsage.total.totalTokens is 330 in Codex, 440 in the adapter
      - thread/tokenUsage/updated.tokenUsage.total.cachedInputTokens is 80 in Codex, 100 in the adapter
      - thread/tokenUsage/updated.tokenUsage.total.inputTokens is 400 in Codex, 500 in the adapter
      - thread/tokenUsage/updated.tokenUsage.total.outputTokens is 40 in Codex, 50 in the adapter
      - thread/tokenUsage/updated.tokenUsage.total.totalTokens is 440 in Codex, 550 in the adapter
      - thread/readState/changed.readState.firstUnread.turnId is turn2 in Codex, turn1 in the adapter, but turn1 in Codex was turn1 in the adapter

- reason: A fault in the request gets the code for that, and the adapter's own words.
  in:
    prompt/injected-context:
      - 'thread/inject_items.message is "items[0] is not a valid response item: invalid type: number, expected struct WrappedItem" in Codex, "items[0] is not a valid response item: invalid type: integer `7`, expected an object with a type" in the adapter'
    queue/errors:
      - thread/queue/list.code is -32603 in Codex, -32600 in the adapter
      - 'thread/queue/list.message is "failed to read thread: invalid thread-store request: no rollout found for thread id thread#" in Codex, "no rollout found for thread id thread#" in the adapter'

- reason: The adapter completes the message that an interrupt cuts off, and counts that call's tokens.
  in:
    queue/held-by-interrupt:
      - only the adapter has < item/completed agentMessage
      - only the adapter has < thread/tokenUsage/updated
      - only the adapter has < thread/tokenUsage/updated
      - thread/tokenUsage/updated.tokenUsage.total.cachedInputTokens is 20 in Codex, 40 in the adapter
      - thread/tokenUsage/updated.tokenUsage.total.inputTokens is 100 in Codex, 200 in the adapter
      - thread/tokenUsage/updated.tokenUsage.total.outputTokens is 10 in Codex, 11 in the adapter
      - thread/tokenUsage/updated.tokenUsage.total.totalTokens is 110 in Codex, 211 in the adapter

- reason: This scenario gives the adapter no bubblewrap, and it says so.
  in:
    recorded/python-sdk:
      - only the adapter has < warning

- reason: Codex reverts by loading a new rollout file. The adapter's thread stays loaded, and has no file.
  in:
    revert/across-compaction:
      - only Codex has < thread/status/changed notLoaded
      - only Codex has < thread/settings/updated
      - only Codex has < thread/status/changed idle
      - thread.path is $home/.codex/sessions/<date>/rollout-thread1_id4.jsonl in Codex, nothing in the adapter
      - only Codex has < thread/status/changed notLoaded
      - only Codex has < thread/settings/updated
      - only Codex has < thread/status/changed idle
      - thread.path is $home/.codex/sessions/<date>/rollout-thread1_id6.jsonl in Codex, nothing in the adapter
    revert/forgets:
      - only Codex has < thread/status/changed notLoaded
      - only Codex has < thread/settings/updated
      - only Codex has < thread/status/changed idle
      - only Codex has < thread/status/changed notLoaded
      - only Codex has < thread/settings/updated
      - only Codex has < thread/status/changed idle
      - thread.path is $home/.codex/sessions/<date>/rollout-thread1_id3.jsonl in Codex, nothing in the adapter
      - only Codex has < thread/status/changed notLoaded
      - only Codex has < thread/settings/updated
      - only Codex has < thread/status/changed idle
      - thread.path is $home/.codex/sessions/<date>/rollout-thread1_id5.jsonl in Codex, nothing in the adapter
      - thread/resume.serviceTier is default in Codex, nothing in the adapter
      - thread.path is $home/.codex/sessions/<date>/rollout-thread1_id5.jsonl in Codex, nothing in the adapter

- reason: The adapter words the reviewer's task itself.
  in:
    review/findings:
      - 'userMessage.content[].text is "Review the current code changes (staged, unstaged, and untracked files) and provide prioritized findings." in Codex, "Review the uncommitted changes: staged, unstaged and untracked files." in the adapter'
      - 'userMessage.content[].text is "Review the current code changes (staged, unstaged, and untracked files) and provide prioritized findings." in Codex, "Review the uncommitted changes: staged, unstaged and untracked files." in the adapter'
    review/targets:
      - userMessage.content[].text is "Review the code changes against the bas… (285 bytes, sum 101603cd) in Codex, "Review the changes since this branch left 'trunk'." in the adapter
      - userMessage.content[].text is "Review the code changes against the bas… (285 bytes, sum 101603cd) in Codex, "Review the changes since this branch left 'trunk'." in the adapter
      - userMessage.content[].text is "Review the code changes introduced by commit 1234567890ab (\"Tidy up\"). Provide prioritized, actionable findings." in Codex, "Review the changes of commit 1234567890ab." in the adapter
      - userMessage.content[].text is "Review the code changes introduced by commit 1234567890ab (\"Tidy up\"). Provide prioritized, actionable findings." in Codex, "Review the changes of commit 1234567890ab." in the adapter

- reason: Codex starts a review's turn after its first item and under a second id, and leaves a message open. The adapter's review is one ordinary turn.
  in:
    review/findings:
      - turn.rootTurnId is nothing in Codex, turn# in the adapter
      - only the adapter has < thread/status/changed active
      - only the adapter has < turn/started
      - only Codex has < thread/status/changed active
      - only Codex has < turn/started
      - only Codex has < item/started agentMessage
    review/targets:
      - turn.rootTurnId is nothing in Codex, turn# in the adapter
      - only the adapter has < thread/status/changed active
      - only the adapter has < turn/started
      - only Codex has < thread/status/changed active
      - only Codex has < turn/started
      - only Codex has < item/started agentMessage
      - turn.rootTurnId is nothing in Codex, turn# in the adapter
      - only the adapter has < thread/status/changed active
      - only the adapter has < turn/started
      - only Codex has < thread/status/changed active
      - only Codex has < turn/started
      - only Codex has < item/started agentMessage
      - turn.rootTurnId is nothing in Codex, turn# in the adapter
      - only the adapter has < thread/status/changed active
      - only the adapter has < turn/started
      - only Codex has < thread/status/changed active
      - only Codex has < turn/started
      - only Codex has < item/started agentMessage

- reason: A forbidden command shows as declined, so that the user can see what Claude tried. Codex shows nothing.
  in:
    rules/decisions:
      - only the adapter has < item/started commandExecution
      - only the adapter has < item/completed commandExecution

- reason: The adapter names the rule that asks, and its approval can last for the session.
  in:
    rules/decisions:
      - item/commandExecution/requestApproval.availableDecisions is [accept, cancel] in Codex, [accept, acceptForSession, cancel] in the adapter
      - item/commandExecution/requestApproval.reason is "`/bin/bash -c 'mkdir asked'` requires approval by policy" in Codex, "A command rule asks about `mkdir`." in the adapter

- reason: A subagent has Claude's name and role for it, and takes messages only from its parent.
  in:
    subagent/foreground:
      - thread.agentRole is nothing in Codex, general-purpose in the adapter
      - thread.canAcceptDirectInput is true in Codex, false in the adapter
      - thread.name is nothing in Codex, "A side job" in the adapter
      - thread.source.subAgent.thread_spawn.agent_role is nothing in Codex, general-purpose in the adapter

- reason: Claude Code reports a subagent once it runs, and does not say its effort.
  in:
    subagent/foreground:
      - collabAgentToolCall.model is "" in Codex, $model in the adapter
      - collabAgentToolCall.reasoningEffort is medium in Codex, nothing in the adapter
      - collabAgentToolCall.receiverThreadIds is [] in Codex, [thread#] in the adapter
      - collabAgentToolCall.agentsStates.thread2.status is pendingInit in Codex, running in the adapter
      - collabAgentToolCall.reasoningEffort is medium in Codex, nothing in the adapter
      - thread.reasoningEffort is medium in Codex, nothing in the adapter

- reason: Codex 0.163.0, the version that the adapter reports, lacks this field.
  in:
    tool/dynamic:
      - item/tool/call.supportedResultFormat is structuredContent in Codex, nothing in the adapter
      - item/tool/call.supportedResultFormat is structuredContent in Codex, nothing in the adapter

- reason: The adapter resolves every request that it has made. Codex never resolves a tool call.
  in:
    tool/dynamic:
      - only the adapter has < serverRequest/resolved
      - only the adapter has < serverRequest/resolved

- reason: Codex compacts before it shows the turn's message. The adapter shows the message at once.
  in:
    compact/when-full:
      - only Codex has < item/started contextCompaction
      - only Codex has < item/completed contextCompaction
      - only the adapter has < item/started contextCompaction
      - only the adapter has < item/completed contextCompaction

- reason: An imported chat is stored like any other, with a model to go on with, and has no rollout file.
  in:
    import/sessions:
      - id.historyMode is legacy in Codex, paginated in the adapter
      - id.model is nothing in Codex, $model in the adapter
      - id.path is $home/.codex/sessions/<date>/rollout-id#.jsonl in Codex, nothing in the adapter

- reason: A session that was imported before leaves nothing to report.
  in:
    import/sessions:
      - only Codex has < externalAgentConfig/import/progress

- reason: Claude Code does not pass on a tool's annotations.
  in:
    mcp/elicitation:
      - mcpToolCall.readOnlyHint is true in Codex, nothing in the adapter
      - mcpToolCall.readOnlyHint is true in Codex, nothing in the adapter

- reason: Codex warns that the scenario skips its review of hooks.
  in:
    tool/hook-blocks:
      - only Codex has < configWarning

- reason: Claude Code does not say which file a hook is from.
  in:
    tool/hook-blocks:
      - hook/started.run.id is "pre-tool-use:0:$home/.codex/hooks.json:call_1_0" in Codex, id# in the adapter
      - hook/started.run.source is user in Codex, nothing in the adapter
      - hook/started.run.sourcePath is $home/.codex/hooks.json in Codex, "/" in the adapter
      - hook/completed.run.id is "pre-tool-use:0:$home/.codex/hooks.json:call_1_0" in Codex, id# in the adapter
      - hook/completed.run.source is user in Codex, nothing in the adapter
      - hook/completed.run.sourcePath is $home/.codex/hooks.json in Codex, "/" in the adapter

- reason: A command that a hook blocks shows as declined, so that the user can see what Claude tried.
  in:
    tool/hook-blocks:
      - only the adapter has < item/started commandExecution
      - only the adapter has < item/completed commandExecution
