about: A server that is silent is ended at the time limit. One that is missing or dies says so, and costs no other.
adapter_only: The time limit and the variable are the adapter's.
env:
  CLAUDE_CODEX_MCP_TIMEOUT_MS: "1000"
  CLAUDE_CODEX_MCP_SERVERS: >-
    {"silent": {"command": "sh", "args": ["-c", "echo $$ > pid; exec sleep 600"]}, "missing": {"command": "/no/such"},
    "dying": {"command": "sh", "args": ["-c", "read line; exit 3"]}, "invalid": {"command": "sh", "env": "A=secret"}}
steps:
  - call: mcpServerStatus/list
    params: {}
    expect:
      data:
        - {name: dying, toolsError: "MCP startup failed: the server ended with code 3"}
        - {name: missing}
        - {name: silent, toolsError: "MCP server 'silent' did not answer within 1000 ms (CLAUDE_CODEX_MCP_TIMEOUT_MS)"}
  - await_exit: pid
  - call: config/mcpServer/reload
    error: {message: "cannot use the MCP server `invalid` of CLAUDE_CODEX_MCP_SERVERS: `env` must be a map"}
