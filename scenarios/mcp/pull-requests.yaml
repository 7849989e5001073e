about: The Pull Requests panel's server runs from its plugin's folder with no credential, and ends with its client.
adapter_only: The switch is the adapter's.
env: {CLAUDE_CODEX_APP_PLUGIN_MCP: "1", GH_HOST: host, GH_TOKEN: leaked}
files:
  .agents/plugins/marketplace.json: '{"name": "openai-bundled", "plugins": [{"name": "code-review", "source": "./review"}]}'
  review/.codex-plugin/plugin.json: "{}"
  review/.mcp.json: '{"mcpServers": {"code-review": {"command": "sh", "args": ["server.sh"], "env_vars": ["GH_HOST", "GH_TOKEN"]}}}'
  review/server.sh: |
    echo $$ > pid
    read -r line
    echo 'A log line'
    echo '{"id":1,"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"review","version":"1"}}}'
    read -r line; read -r line
    echo '{"id":2,"result":{"tools":[{"name":"pulls","inputSchema":{},"_meta":{"ui":"panel"}}]}}'
    read -r line
    echo '{"id":3,"result":{"content":["'$GH_HOST$GH_TOKEN$ANTHROPIC_API_KEY'"],"structuredContent":'$line'}}'
    exec sleep 600
steps:
  - {call: plugin/install, params: {marketplacePath: $workspace/.agents/plugins/marketplace.json, pluginName: code-review}}
  - call: mcpServerStatus/list
    params: {}
    expect: {data: [{name: code-review, pluginId: code-review@openai-bundled, tools: {pulls: {_meta: {ui: panel}}}}]}
  - thread
  - call: mcpServer/tool/call
    params: {threadId: $thread, server: code-review, tool: pulls}
    expect: {content: [host], structuredContent: {params: {_meta: {threadId: $thread}}}}
  - connect: other
  - disconnect: main
  - await_exit: review/pid
