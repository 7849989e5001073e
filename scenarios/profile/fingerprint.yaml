about: A chat goes on after a new credential. After any other change to its profile it opens, but runs nothing.
adapter_only: These are the adapter's settings.
files:
  ~/models.json: '[{"id": "main", "sdkModel": "sonnet", "envFile": "main.env"}]'
  ~/main.env: |
    ANTHROPIC_BASE_URL=${ANTHROPIC_BASE_URL}
    ANTHROPIC_API_KEY=the-first-key
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1
env: {CLAUDE_CODEX_MODEL_PROFILES_FILE: $home/models.json}
model:
  - say: One.
  - say: Two.
steps:
  - shell: chmod 600 ~/models.json ~/main.env
  - thread
  - turn: First
  - shell: echo ANTHROPIC_API_KEY=the-second-key >> ~/main.env
  - turn: Second
  - model_got: {has: [First, Second]}
  - restart
  - shell: echo REGION=south >> ~/main.env
  - call: thread/resume
    params: {threadId: $thread, excludeTurns: true}
    then: [thread/goal/cleared]
  - call: turn/start
    params: &third {threadId: $thread, input: [{type: text, text: Third}]}
    error: {message: "The model profile main has changed since this chat began, so Claude cannot go on with it. Start a new chat."}
  - shell: "echo '[{\"id\": \"other\"}]' > ~/models.json"
  - call: turn/start
    params: *third
    error: {message: "This chat's model profile main is gone, so Claude cannot go on with it. Start a new chat."}
