about: An imported session shows its live branch, Claude remembers it, and nothing that is done to the chat touches the source.
adapter_only: Codex imports a session as text, and runs it on another model.
model:
  - say: A wren.
  - say: Only a bird.
steps:
  - shell: |
      mkdir -p $home/.claude/projects/mock
      id=11111111-1111-4111-8111-111111111111
      line() {
        printf '{"type":"%s","uuid":"00000000-0000-4000-8000-00000000000%s","parentUuid":"00000000-0000-4000-8000-00000000000%s",' $1 $2 $3
        printf '"sessionId":"%s","cwd":"$workspace","timestamp":"2026-01-01T10:00:0%sZ",' $id $2
        printf '"message":{"id":"m%s","role":"%s","content":[%s]}}\n' $2 $1 "$4"
      }
      say() { line $1 $2 $3 "{\"type\":\"text\",\"text\":\"$4\"}"; }
      {
        say user 1 0 "Name a bird" | sed 's/"parentUuid":"[^"]*"/"parentUuid":null/'
        line assistant 2 1 '{"type":"tool_use","id":"t","name":"Bash","input":{"command":"cat birds"}}'
        line user 3 2 '{"type":"tool_result","tool_use_id":"t","content":"wren"}'
        say assistant 4 3 "The wren."
        say user 5 4 "Name a fish"
        say assistant 6 5 "The pike."
        say user 7 4 "Name a tree"
        say assistant 8 7 "The yew."
      } | tee original > $home/.claude/projects/mock/$id.jsonl
  - {call: externalAgentConfig/detect, params: {includeHome: true}, save: {items: /items}}
  - {call: externalAgentConfig/import, params: {migrationItems: $items}}
  - {await: externalAgentConfig/import/completed, save: {imported: /itemTypeResults/0/successes/0/target}}
  - {call: thread/search, params: {searchTerm: yew}, expect: {data: [{}]}}
  - call: thread/resume
    params: {threadId: $imported}
    expect: {thread: {turns: [{items: [{}, {aggregatedOutput: "wren\n"}, {text: The wren.}]}, {items: [{}, {text: The yew.}]}]}}
    save: {first: /thread/turns/0/id, second: /thread/turns/1/id}
  - turn: Which bird was it?
  - model_got: {has: [Name a bird, The wren., The yew., Which bird]}
  - {call: thread/fork, params: {threadId: $imported, lastTurnId: $first, excludeTurns: true}}
  - turn: What have you named?
  - model_got: {has: [The wren., What have you named], lacks: [The pike., The yew.]}
  - {call: thread/revert, params: {threadId: $imported, beforeTurnId: $second}}
  - {call: externalAgentConfig/detect, params: {includeHome: true}, expect: {items: []}}
  - {call: thread/delete, params: {threadId: $imported}}
  - {call: externalAgentConfig/detect, params: {includeHome: true}, expect: {items: []}}
  - shell: cmp original $home/.claude/projects/mock/11111111-1111-4111-8111-111111111111.jsonl
