about: A client adds a folder of skills and takes it away again.
files:
  ~/extra/more/SKILL.md: "---\nname: more\ndescription: From elsewhere\n---\n"
steps:
  - shell: printf '[skills.bundled]\nenabled = false\n' >> ~/.codex/config.toml
  - racing: [skills/changed]
  - {call: skills/extraRoots/set, params: {extraRoots: [$home/extra]}, then: [skills/changed]}
  - {call: skills/list, params: {}, expect: {data: [{skills: [{name: more}]}]}}
  - {call: skills/extraRoots/set, params: {extraRoots: [relative]}, error: {code: -32600}}
  - {call: skills/extraRoots/set, params: {extraRoots: []}, then: [skills/changed]}
  - {call: skills/list, params: {}, expect: {data: [{skills: []}]}}
