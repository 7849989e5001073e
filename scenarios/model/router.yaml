about: A router's folders are models. A chat's transcript follows it to one and back, and every copy goes with the chat.
adapter_only: It is about Claude Code.
files:
  ~/.cache/tool/claude-router/claude-cached/.keep: ""
  ~/routed/claude-routed/.keep: ""
  ~/router: |
    #!/bin/sh
    case "$*" in *--model=claude-routed*) export CLAUDE_CONFIG_DIR="$HOME/routed/claude-routed";; esac
    exec claude "$@"
env:
  CLAUDE_CODEX_CLI: $home/router
  CLAUDE_CODEX_MODELS: sonnet
  CLAUDE_CONFIG_DIRS: $home/absent:$home/routed
model:
  - say: One.
  - say: Two.
  - say: Three.
steps:
  - shell: chmod +x ~/router
  - call: model/list
    params: {}
    expect: {data: [{id: sonnet}, {id: claude-cached}, {id: claude-routed}]}
  - thread
  - turn: First
  - turn: Second
    params: {model: claude-routed}
  - model_got: {model: claude-routed, has: [First, Second]}
  - turn: Third
    params: {model: sonnet}
  - model_got: {model: sonnet, has: [First, Second, Third]}
  - shell: test "$(find ~/.claude/projects ~/routed -name '*.jsonl' | wc -l)" -eq 2
  - call: thread/delete
    params: {threadId: $thread}
    then: [thread/deleted]
  - shell: test -z "$(find ~/.claude/projects ~/routed -name '*.jsonl')"
