about: A client that has listed skills hears when one is added, even in a folder that was not there.
adapter_only: Codex watches only the folders of a loaded thread, and holds the news back for ten seconds.
files:
  new/skills/late/SKILL.md: "---\nname: late\ndescription: Comes late\n---\n"
steps:
  - racing: [skills/changed]
  - {call: skills/list, params: {}, expect: {data: [{skills: []}]}}
  - shell: mv new .agents
  - await: skills/changed
  - {call: skills/list, params: {}, expect: {data: [{skills: [{name: late}]}]}}
