about: Profiles are the whole picker. A chat moves between them until it has a conversation, which stays in its own folder.
adapter_only: These are the adapter's settings.
files:
  ~/models.json: |
    {"defaultModel": "second", "models": [
      {"id": "first", "sdkModel": "opus", "displayName": "First", "envFile": "provider.env",
       "env": {"CLAUDE_CONFIG_DIR": "${HOME}/first", "MARK": "first"}},
      {"id": "second", "sdkModel": "haiku", "description": "The other", "envFile": "provider.env"}]}
  ~/provider.env: |
    ANTHROPIC_BASE_URL=${ANTHROPIC_BASE_URL}
    ANTHROPIC_API_KEY=key-of-the-profile
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1
env:
  CLAUDE_CODEX_MODEL_PROFILES_FILE: $home/models.json
  CLAUDE_CODEX_MODELS: unused
  CLAUDE_CODEX_TITLE_MODEL: first
  OF_THE_ADAPTER: leaked
model:
  - run: echo "$MARK ${OF_THE_ADAPTER:-alone}" > seen.txt
  - say: Done.
steps:
  - shell: chmod 600 ~/models.json ~/provider.env
  - call: model/list
    params: {}
    expect:
      data:
        - {id: first, displayName: First, supportedReasoningEfforts: [{}, {}, {}, {}, {reasoningEffort: max}]}
        - {id: second, description: The other, isDefault: true}
  - call: thread/start
    params: {cwd: $workspace, model: sonnet}
    error: {code: -32600}
  - call: thread/start
    params: {cwd: $workspace, model: gpt-5.5, ephemeral: true, threadSource: thread_title}
    expect: {model: first}
    then: [thread/started]
  - thread: {sandbox: danger-full-access, approvalPolicy: never}
  - turn: Look around
    params: {model: first}
  - model_got: {model: opus}
  - {file: seen.txt, is: "first alone\n"}
  - call: thread/settings/update
    params: {threadId: $thread, model: second}
    error: {code: -32600}
  - restart
  - shell: ls ~/first/projects/*/*.jsonl
  - call: thread/resume
    params: {threadId: $thread, model: second, excludeTurns: true}
    expect: {model: first}
    then: [thread/goal/cleared]
