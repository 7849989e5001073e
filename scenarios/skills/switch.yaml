about: The model hears of each skill that is on. A client switches them by path or by name, and that lasts.
files:
  .agents/skills/alpha-one/SKILL.md: "---\nname: alpha-one\ndescription: Does the first thing\n---\n"
  .agents/skills/beta-two/SKILL.md: "---\nname: beta-two\ndescription: Does the second thing\n---\n"
  .agents/skills/gamma-shy/SKILL.md: "---\nname: gamma-shy\ndescription: Waits to be named\n---\n"
  .agents/skills/gamma-shy/agents/openai.yaml: "policy: {allow_implicit_invocation: false}"
model:
  - say: Seen.
steps:
  - shell: printf '[skills.bundled]\nenabled = false\n' >> ~/.codex/config.toml
  - racing: [skills/changed]
  - {call: skills/config/write, params: {path: $workspace/.agents/skills/alpha-one/SKILL.md, enabled: false}, expect: {effectiveEnabled: false}}
  - {call: skills/config/write, params: {name: beta-two, enabled: false}}
  - {call: skills/config/write, params: {name: beta-two, enabled: true}, expect: {effectiveEnabled: true}}
  - {call: skills/config/write, params: {enabled: true}, error: {code: -32602}}
  - restart
  - call: skills/list
    params: {}
    expect: {data: [{skills: [{name: alpha-one, enabled: false}, {name: beta-two, enabled: true}, {name: gamma-shy, enabled: true}]}]}
  - thread
  - turn: Look
  - model_got: {has: [beta-two], lacks: [alpha-one, gamma-shy]}
