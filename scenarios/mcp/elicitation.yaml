about: A configured server's question reaches the user during its call, and the answer reaches the server.
real_programs: It needs Claude Code's own MCP client.
env: {CLAUDE_CODEX_CODEX_MCP_SERVERS: "1", CLAUDE_CODEX_ALLOWED_TOOLS: mcp__desk__greet}
files:
  desk.sh: |
    send() { echo "{\"jsonrpc\":\"2.0\",\"id\":$1,$2}"; }
    while read -r line; do
      id=$(echo "$line" | grep -o '"id":[0-9]*' | head -1 | cut -d: -f2)
      case $line in
        *'"initialize"'*) send "$id" '"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"desk","version":"1"}}' ;;
        *tools/list*) send "$id" '"result":{"tools":[{"name":"greet","inputSchema":{"type":"object"},"annotations":{"readOnlyHint":true}}]}' ;;
        *tools/call*)
          send 99 '"method":"elicitation/create","params":{"message":"Who is there?","requestedSchema":{"type":"object","properties":{"name":{"type":"string"}}}}'
          read -r answer
          send "$id" '"result":{"content":[{"type":"text","text":"Hello, '"$(echo "$answer" | grep -o Ada)"'."}]}' ;;
        *'"id"'*) send "$id" '"error":{"code":-32601,"message":"Unknown method"}' ;;
      esac
    done
model:
  - {tool: greet, server: desk, namespace: mcp__desk, input: {}}
  - say: Done.
steps:
  - shell: |
      mkdir -p ~/.codex
      printf '[mcp_servers.desk]\ncommand = "sh"\nargs = ["%s/desk.sh"]\nrequired = true\n' "$PWD" >> ~/.codex/config.toml
  - racing: [mcpServer/startupStatus/updated]
  - thread
  - {turn: Greet, until: mcpServer/elicitation/request, expect: {serverName: desk, message: Who is there?}}
  - answer: {action: accept, content: {name: Ada}}
  - {await: item/completed, expect: {item: {result: {content: [{text: "Hello, Ada."}]}}}}
  - await: turn/completed
