about: The TypeScript adapter's items come in as valid ones, and Claude is told of a chat that has no transcript.
adapter_only: Codex knows nothing of the TypeScript adapter.
model:
  - say: A wren.
steps:
  - shell: |
      mkdir -p $home/.codex/claude-codex-adapter
      python3 - <<'END'
      import json, sqlite3
      items = [
          {"type": "userMessage", "id": "a", "content": [{"type": "text", "text": "Name a bird"}, {"type": "audio"}]},
          {"type": "reasoning", "id": "b", "summary": [], "content": ["Hm."]},
          {"type": "commandExecution", "id": "c", "command": "ls", "status": "inProgress", "source": "shell", "commandActions": []},
          {"type": "fileChange", "id": "d", "changes": [{"path": "a", "kind": "add", "diff": "a"}], "status": "completed"},
          {"type": "mcpToolCall", "id": "e", "server": "s", "tool": "t", "status": "error", "result": "raw", "error": "no"},
          {"type": "webSearch", "id": "f", "query": "wren", "action": None},
          {"type": "hookPrompt", "id": "g", "fragments": [{"kind": "k", "text": "t"}]},
          {"type": "agentMessage", "id": "a", "text": "The wren.", "phase": "final"},
      ]
      state = sqlite3.connect("$home/.codex/claude-codex-adapter/state.sqlite")
      state.execute("CREATE TABLE threads AS SELECT '11111111-1111-4111-8111-111111111111' id, '$workspace' cwd, 'agentapi:1' claude_session_id, 1 created_at, strftime('%s') + 0 updated_at")
      state.execute("CREATE TABLE turns AS SELECT 'turn' id, id thread_id, 'inProgress' status, 1 started_at, ? items_json FROM threads", [json.dumps(items)])
      state.commit()
      END
  - {call: externalAgentConfig/detect, params: {includeHome: true}, save: {items: /items}}
  - {call: externalAgentConfig/import, params: {migrationItems: $items}}
  - await: externalAgentConfig/import/completed
  - {call: thread/search, params: {searchTerm: wren}, expect: {data: [{}]}}
  - call: thread/resume
    params: {threadId: 11111111-1111-4111-8111-111111111111}
    expect: {thread: {turns: [{status: interrupted}]}}
  - turn: Which bird was it?
  - model_got: {has: [Name a bird, The wren.]}
