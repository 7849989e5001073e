about: A local plugin is described, before and after a client installs it.
env: {CLAUDE_CODEX_APP_PLUGIN_MCP: "other,code-review"}
files:
  .agents/plugins/marketplace.json: '{"name": "local", "plugins": [{"name": "code-review", "source": {"source": "local", "path": "./review"}}]}'
  review/.codex-plugin/plugin.json: '{"name": "code-review", "version": "1.0.0", "description": "Reviews", "mcpServers": "./.mcp.json"}'
  review/.mcp.json: '{"mcpServers": {"code-review": {"command": "true", "enabled": false}}}'
steps:
  - shell: test ! -e ~/.codex/config.toml || sed -i.old /features.plugins/d ~/.codex/config.toml
  - call: plugin/read
    params: {marketplacePath: $workspace/.agents/plugins/marketplace.json, pluginName: code-review}
    expect: {plugin: {appTemplates: [], mcpServers: [code-review], summary: {installed: false}}}
  - {call: plugin/install, params: {marketplacePath: $workspace/.agents/plugins/marketplace.json, pluginName: code-review}}
  - call: plugin/read
    params: {marketplacePath: $workspace/.agents/plugins/marketplace.json, pluginName: code-review}
    expect: {plugin: {summary: {installed: true, enabled: true}}}
  - {call: plugin/read, params: {marketplacePath: $workspace/.agents/plugins/marketplace.json, pluginName: other}, error: {code: -32600}}
  - {call: plugin/install, params: {pluginName: code-review}, error: {code: -32600}}
