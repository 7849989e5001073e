about: Claude Code's skills and commands are listed before any turn, and a project's once it is trusted.
adapter_only: These are Claude Code's files.
files:
  ~/.claude/skills/mine/SKILL.md: "\uFEFF---\r\ndescription: Mine\r\nargument-hint: [a] [b]\r\n---\r\nBody\r\n"
  .claude/commands/git/ship.md: "\n# Ship it\n\nPush $ARGUMENTS\n"
  .claude/skills/ours/SKILL.md: "---\nname: Another name\ndescription: Ours\n---\n"
steps:
  - {call: skills/list, params: {}, expect: {data: [{skills: [{name: mine, description: Mine}]}]}}
  - call: config/value/write
    params: {keyPath: 'projects."$workspace".trust_level', value: trusted, mergeStrategy: replace}
  - call: skills/list
    params: {forceReload: true}
    expect: {data: [{skills: [{name: "git:ship", description: Ship it, scope: repo}, {name: ours}, {name: mine}]}]}
