about: Without their switches no source gives a server, no plugin runs, and the App's MCP page says why it cannot save.
adapter_only: The switches are the adapter's.
env: {CLAUDE_CODEX_CLAUDE_CONFIG_DIR: ~/.claude}
files:
  ~/.codex/config.toml: mcp_servers.a.command = 'a'
  ~/.claude.json: '{"mcpServers": {"b": {"command": "b"}}}'
  ~/.codex/claude-codex-adapter/config.json: '{"mcp_servers": {"c": {"command": "c"}}}'
  .agents/plugins/marketplace.json: '{"name": "openai-bundled", "plugins": [{"name": "code-review", "source": "./review"}]}'
  review/.codex-plugin/plugin.json: '{"mcpServers": {"code-review": {"command": "d"}}}'
steps:
  - {call: plugin/install, params: {marketplacePath: $workspace/.agents/plugins/marketplace.json, pluginName: code-review}}
  - {call: mcpServerStatus/list, params: {}, expect: {data: []}}
  - {call: config/read, params: {}, expect: {config: {mcp_servers: {c: null}}}}
  - {call: config/value/write, params: {keyPath: mcp_servers.e, value: {command: e}, mergeStrategy: replace}, error: {code: -32600}}
  - {call: config/value/write, params: {keyPath: mcp_servers.c, value: null, mergeStrategy: replace}, error: {code: -32600}}
  - shell: grep -q '"c"' ~/.codex/claude-codex-adapter/config.json
