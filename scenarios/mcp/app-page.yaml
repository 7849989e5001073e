about: The App's MCP page adds, switches off and deletes a server. A save that could not start fails.
adapter_only: Codex keeps these in config.toml, and keeps the App's own servers too.
env: {CLAUDE_CODEX_APP_MCP_SERVERS: "1"}
steps:
  - call: config/batchWrite
    params:
      edits:
        - {keyPath: mcp_servers.docs, value: {command: /no/such, args: [], cwd: null}, mergeStrategy: replace}
        - {keyPath: mcp_servers.node_repl, value: {command: node_repl}, mergeStrategy: replace}
  - {call: config/value/write, params: {keyPath: mcp_servers.docs.enabled, value: false, mergeStrategy: upsert}}
  - {call: config/value/write, params: {keyPath: mcp_servers.bad, value: {command: " "}, mergeStrategy: replace}, error: {code: -32600}}
  - {call: config/value/write, params: {keyPath: mcp_servers.docs.args, value: secret, mergeStrategy: replace}, error: {code: -32600}}
  - {call: config/read, params: {}, expect: {config: {mcp_servers: {docs: {enabled: false, args: []}, node_repl: null}}}}
  - {call: mcpServerStatus/list, params: {}, expect: {data: [{name: docs, toolsError: null}]}}
  - {call: config/value/write, params: {keyPath: mcp_servers.docs, value: null, mergeStrategy: replace}}
  - {call: mcpServerStatus/list, params: {}, expect: {data: []}}
  - file: ../home/.codex/config.toml
