about: A session of Claude Code's terminal is offered, imported once, and recorded in the history of imports.
steps:
  - shell: |
      mkdir -p $home/.claude/projects/p
      cat > $home/.claude/projects/p/11111111-1111-4111-8111-111111111111.jsonl <<END
      {"type":"user","uuid":"a","parentUuid":null,"cwd":"$workspace","timestamp":"2026-01-01T10:00:00Z","message":{"role":"user","content":"Name a bird"}}
      {"type":"assistant","uuid":"b","parentUuid":"a","cwd":"$workspace","timestamp":"2026-01-01T10:00:05Z","message":{"role":"assistant","content":[{"type":"text","text":"A wren."}]}}
      {"type":"custom-title","customTitle":"Birds"}
      END
  - call: externalAgentConfig/detect
    params: {includeHome: true}
    expect: {items: [{itemType: SESSIONS, details: {sessions: [{cwd: $workspace, title: Birds}]}}]}
    save: {items: /items}
  - {call: externalAgentConfig/import, params: {migrationItems: $items, providerId: claude}}
  - await: externalAgentConfig/import/completed
    expect: {itemTypeResults: [{successes: [{title: Birds}], failures: []}]}
  - {call: thread/list, params: {}, expect: {data: [{name: Birds, preview: Name a bird}]}}
  - {call: externalAgentConfig/detect, params: {includeHome: true}, expect: {items: []}}
  - {call: externalAgentConfig/import, params: {migrationItems: $items}}
  - await: externalAgentConfig/import/completed
    expect: {itemTypeResults: [{successes: [], failures: []}]}
  - call: externalAgentConfig/import
    params: {migrationItems: [{itemType: SESSIONS, description: "", details: {sessions: [{path: $workspace/other.jsonl, cwd: $workspace}]}}]}
  - await: externalAgentConfig/import/completed
    expect: {itemTypeResults: [{failures: [{failureStage: session_missing}]}]}
  - call: externalAgentConfig/import/recordHistory
    params: {providerId: other, itemTypeResults: [{itemType: SKILLS, successes: [{itemType: SKILLS}], failures: []}]}
  - call: externalAgentConfig/import/readHistories
    expect: {data: [{providerId: other}, {}, {}, {providerId: claude}]}
