about: What only Claude Code itself can set up is refused with the reason.
adapter_only: Codex serves these.
steps:
  - {call: memory/reset, error: {code: -32601}}
  - {call: modelProvider/config/write, error: {code: -32601}}
  - {call: modelProvider/default/set, error: {code: -32601}}
  - {call: mcpServer/oauth/login, error: {code: -32601}}
  - {call: mcpServer/event/stream/start, error: {code: -32601}}
