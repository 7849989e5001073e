about: An MCP call asks for approval, its server's elicitation reaches the user, and its result or failure shows.
adapter_only: The server is in Claude Code's own configuration.
env: {ENABLE_TOOL_SEARCH: "false"}
files:
  ~/.claude.json: '{"mcpServers": {"desk": {"command": "sh", "args": ["desk.sh"]}}}'
  desk.sh: |
    send() { echo "{\"jsonrpc\":\"2.0\",\"id\":$1,$2}"; }
    while read -r line; do
      id=$(echo "$line" | sed -nE 's/.*"id":("[^"]*"|[0-9]+).*/\1/p')
      case $line in
        *'"initialize"'*) send "$id" '"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"desk","version":"1"}}' ;;
        *tools/list*) send "$id" '"result":{"tools":[{"name":"greet","inputSchema":{"type":"object"}}]}' ;;
        *tools/call*)
          send 99 '"method":"elicitation/create","params":{"message":"Who is there?","requestedSchema":{"type":"object","properties":{"name":{"type":"string"}}}}'
          read -r answer
          case $answer in
            *Ada*) send "$id" '"result":{"content":[{"type":"text","text":"Hello, Ada."}]}' ;;
            *) send "$id" '"result":{"isError":true,"content":[{"type":"text","text":"Nobody came."}]}' ;;
          esac ;;
        *'"id"'*) send "$id" '"error":{"code":-32601,"message":"Unknown method"}' ;;
      esac
    done
model:
  - {tool: greet, server: desk, input: {tone: warm}}
  - {tool: greet, server: desk, input: {}}
  - say: Done.
steps:
  - thread
  - {turn: Greet, until: mcpServer/elicitation/request, expect: {_meta: {codex_approval_kind: mcp_tool_call}}}
  - answer: {action: accept, content: {}, _meta: {persist: session}}
  - {await: mcpServer/elicitation/request, expect: {serverName: desk, message: Who is there?}}
  - answer: {action: accept, content: {name: Ada}}
  - {await: item/completed, expect: {item: {server: desk, tool: greet, result: {content: [{text: "Hello, Ada."}]}}}}
  - {await: mcpServer/elicitation/request, expect: {message: Who is there?}}
  - answer: {action: decline}
  - {await: item/completed, expect: {item: {status: failed, error: {message: Nobody came.}}}}
  - await: turn/completed
