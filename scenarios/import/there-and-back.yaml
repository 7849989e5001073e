about: A session that Claude Code wrote goes on in a client, and then in Claude Code again.
only_on: claude
model:
  - run: echo wren
  - say: The wren.
  - say: The yew.
  - say: A wren and a yew.
steps:
  - shell: claude -p "Name a bird" < /dev/null
  - shell: mv $home/.claude/projects/* $home/.claude/projects/p   # its name differs from run to run
  - {call: externalAgentConfig/detect, params: {includeHome: true}, save: {items: /items}}
  - {call: externalAgentConfig/import, params: {migrationItems: $items}}
  - {await: externalAgentConfig/import/completed, save: {imported: /itemTypeResults/0/successes/0/target}}
  - call: thread/resume
    params: {threadId: $imported}
    expect: {thread: {turns: [{status: completed, items: [{}, {aggregatedOutput: "wren\n"}, {text: The wren.}]}]}}
  - turn: Name a tree
  - model_got: {has: [Name a bird, The wren., Name a tree]}
  - restart
  - shell: |
      copy=$(grep -l "Name a tree" $home/.claude/projects/*/*.jsonl)
      claude -p "What have you named?" --resume "$(basename "$copy" .jsonl)" < /dev/null
  - model_got: {has: [The wren., The yew., What have you named]}
