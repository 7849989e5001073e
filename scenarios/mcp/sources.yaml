about: Each source of servers wins a name from those before it. A project's count once it is trusted.
adapter_only: Codex has one source.
env:
  CLAUDE_CODEX_CODEX_MCP_SERVERS: "1"
  CLAUDE_CODEX_CLAUDE_CONFIG_DIR: ~/.claude
  CLAUDE_CODEX_CLAUDE_MCP_SERVERS: "1"
  CLAUDE_CODEX_APP_MCP_SERVERS: "1"
  CLAUDE_CODEX_MCP_SERVERS: ~/servers.json
files:
  ~/.codex/config.toml: "\uFEFF[mcp_servers]\r\n\r\na = {command = 'sh', args = ['is', 'codex']}\r\nb = {command = 'lost'}\r\n"
  ~/.claude.json: '{"mcpServers": {"b": {"command": "sh", "args": ["is", "${UNSET:-claude}"]}, "c": {"command": "lost"}}}'
  ~/.codex/claude-codex-adapter/config.json: '{"mcp_servers": {"c": {"command": "sh", "args": ["is", "app"]}, "d": {"command": "lost"}}}'
  ~/servers.json: "\uFEFF\r\n{\"mcpServers\": {\r\n\"d\": {\"command\": \"sh\", \"args\": [\"is\", \"variable\"]}}}\r\n\r\n"
  .codex/config.toml: mcp_servers.e = {command = 'sh', args = ['is', 'project']}
  .mcp.json: '{"mcpServers": {"f": {"command": "sh", "args": ["is", "approved"]}, "g": {"command": "lost"}}}'
  .claude/settings.local.json: '{"enabledMcpjsonServers": ["f"]}'
  is: |
    read -r line
    echo '{"id":1,"result":{"protocolVersion":"2025-06-18","capabilities":{},"serverInfo":{"name":"'$1'","version":"1"}}}'
    cat > /dev/null
steps:
  - call: mcpServerStatus/list
    params: {}
    expect: {data: [{serverInfo: {name: codex}}, {serverInfo: {name: claude}}, {serverInfo: {name: app}}, {serverInfo: {name: variable}}]}
  - call: config/value/write
    params: {keyPath: 'projects."$workspace".trust_level', value: trusted, mergeStrategy: replace}
  - call: mcpServerStatus/list
    params: {cursor: "4"}
    expect: {data: [{serverInfo: {name: project}}, {serverInfo: {name: approved}}]}
