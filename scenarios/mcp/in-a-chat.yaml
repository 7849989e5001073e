about: >-
  Claude gets a configured server with its folder and its secret, which no command line or command sees. An allowed
  tool runs unasked, and a filtered one not at all.
real_programs: It needs Claude Code's own MCP client.
adapter_only: Codex names and approves tools in its own way.
env:
  CLAUDE_CODEX_CODEX_MCP_SERVERS: "1"
  CLAUDE_CODEX_MCP_SERVERS: '{"other": {"command": "true", "env": {"KEY": "hush-hush"}}}'
  CLAUDE_CODEX_ALLOWED_TOOLS: mcp__notes__show,mcp__notes__wipe
files:
  ~/.codex/config.toml: |
    [mcp_servers.notes]
    command = "sh"
    args = ["server.sh"]
    cwd = "notes"
    env = {KEY = "hush-hush"}
    enabled_tools = ["show", "edit"]
  ~/.codex/notes/server.sh: |
    while read -r line; do
      case $line in
        *'"initialize"'*) result='{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"notes","version":"1"}}' ;;
        *tools/list*) result='{"tools":['$(printf '{"name":"%s","inputSchema":{"type":"object"}},' show edit wipe | sed 's/,$//')']}' ;;
        *tools/call*) echo "$KEY $(tr -d '\0' < /proc/$PPID/cmdline | grep -c hush)" >> calls; result='{"content":[{"type":"text","text":"Shown"}]}' ;;
        *) continue ;;
      esac
      echo "{\"jsonrpc\":\"2.0\",$(echo "$line" | grep -o '"id":[0-9]*' | head -1),\"result\":$result}"
    done
model:
  - {tool: mcp__notes__show, input: {}}
  - {tool: mcp__notes__edit, input: {}}
  - {tool: mcp__notes__wipe, input: {}}
  - run: env | grep -c hush > count
  - say: Done.
steps:
  - thread: {approvalPolicy: never}
  - turn: Work
  - {file: ../home/.codex/notes/calls, is: "hush-hush 0\n"}
  - {file: count, is: "0\n"}
