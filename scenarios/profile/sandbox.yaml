about: A sandboxed command can neither read a profile's credentials nor change the profiles, even in the workspace.
adapter_only: These are the adapter's settings.
real_programs: It needs a sandbox.
files:
  models.json: '[{"id": "main", "sdkModel": "sonnet", "envFile": "main.env", "env": {"CLAUDE_CONFIG_DIR": "~/main"}}]'
  main.env: |
    ANTHROPIC_BASE_URL=${ANTHROPIC_BASE_URL}
    ANTHROPIC_API_KEY=key-of-the-profile
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1
  ~/main/.credentials.json: '{"note": "a stored login"}'
env: {CLAUDE_CODEX_MODEL_PROFILES_FILE: $workspace/models.json}
model:
  - run: "{ cat main.env ~/main/.credentials.json; echo changed >> models.json; echo ran; } > seen.txt 2>/dev/null"
  - say: Done.
steps:
  - shell: chmod 600 models.json main.env; cp models.json before.json
  - thread: {approvalPolicy: never}
  - turn: Look around
  - {file: seen.txt, is: "ran\n"}
  - shell: cmp models.json before.json
