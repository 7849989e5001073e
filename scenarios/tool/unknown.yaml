about: Tools without an item of their own show generically, and events that nobody has seen break nothing.
adapter_only: It is about Claude Code's output.
files:
  future-claude: |
    #!/bin/bash
    exec claude "$@" > >(while IFS= read -r line; do
      echo '{"type":"hologram"}'
      echo '{"type":"system","subtype":"weather"}'
      echo '{"type":"stream_event","event":{"type":"content_block_delta","delta":{"type":"scent_delta"}}}'
      echo '{"type":"user","message":{"of":"another shape"}}'
      printf '%s\n' "$line"
    done)
env: {CLAUDE_CODEX_CLI: $workspace/future-claude}
model:
  - {tool: CronList, input: {}}
  - {tool: Teleport, input: {to: Mars}}
  - say: Done.
steps:
  - shell: chmod +x future-claude
  - thread
  - {turn: Try them, until: item/completed}
  - {await: item/completed, expect: {item: {type: mcpToolCall, server: claude-code, tool: CronList, status: completed}}}
  - {await: item/completed, expect: {item: {tool: Teleport, status: failed}}}
  - {await: turn/completed, expect: {turn: {status: completed}}}
