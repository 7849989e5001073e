about: A client lists a server's tools and resources, calls and reads them, and sees a change after a reload.
env: {CLAUDE_CODEX_CODEX_MCP_SERVERS: "1", PASSED: passed, KEPT_BACK: leaked}
files:
  server.sh: |
    while read -r line; do
      id=$(echo "$line" | grep -o '"id":[0-9]*' | head -1)
      case $line in
        *'"initialize"'*) is='"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{},"resources":{}},"serverInfo":{"name":"notes","version":"1"}}' ;;
        *'"tools/list"'*) is='"result":{"tools":[{"name":"count","description":"Counts","inputSchema":{"type":"object"},"_meta":{"ui":1}},{"name":"wipe","inputSchema":{"type":"object"}}]}' ;;
        *'"resources/list"'*) is='"result":{"resources":[{"name":"a","uri":"note://a"}]}' ;;
        *templates/list*) is='"result":{"resourceTemplates":[{"name":"any","uriTemplate":"note://{name}"}]}' ;;
        *note://a*) is='"result":{"contents":[{"uri":"note://a","text":"A"}]}' ;;
        *'"count"'*'"by":2'*) calls=$((calls + 2)) is='"result":{"content":[{"type":"text","text":"'"$calls $OWN $PASSED$KEPT_BACK"'"}]}' ;;
        *) is='"error":{"code":-32002,"message":"No such thing"}' ;;
      esac
      [ -z "$id" ] || echo "{\"jsonrpc\":\"2.0\",$id,$is}"
    done
steps:
  - shell: |
      cat >> ~/.codex/config.toml <<END
      [mcp_servers.notes]
      command = "sh"
      args = ["server.sh"]
      cwd = "$workspace"
      env = {OWN = "own"}
      env_vars = ["PASSED"]
      disabled_tools = ["wipe"]
      END
  - racing: [mcpServer/startupStatus/updated]
  - call: mcpServerStatus/list
    params: {}
    expect: {data: [{name: notes, tools: {count: {description: Counts}, wipe: null}, resources: [{uri: "note://a"}]}]}
  - {call: mcpServer/resource/read, params: {server: notes, uri: "note://a"}, expect: {contents: [{text: A}]}}
  - thread
  - call: mcpServer/tool/call
    params: {threadId: $thread, server: notes, tool: count, arguments: {by: 2}}
    expect: {content: [{text: 2 own passed}]}
  - call: mcpServer/tool/call
    params: {threadId: $thread, server: notes, tool: count, arguments: {by: 2}}
    expect: {content: [{text: 4 own passed}]}
  - {call: mcpServer/tool/call, params: {threadId: $thread, server: notes, tool: wipe}, error: {}}
  - {call: mcpServer/tool/call, params: {threadId: $thread, server: other, tool: count}, error: {}}
  - {call: mcpServer/resource/read, params: {threadId: $thread, server: notes, uri: "note://b"}, error: {}}
  - {call: mcpServerStatus/list, params: {threadId: $thread, detail: toolsAndAuthOnly}, expect: {data: [{runtimeStatus: connected, resources: []}]}}
  - shell: echo 'enabled = false' >> ~/.codex/config.toml
  - call: config/mcpServer/reload
  - {call: mcpServerStatus/list, params: {serverName: notes}, expect: {data: [{tools: {count: null}}]}}
