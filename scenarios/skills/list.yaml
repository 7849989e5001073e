about: Skills come from the user's and the project's folders, with their cards. A bad one is named and costs no other.
files:
  ~/.agents/skills/plain/SKILL.md: "---\nname: plain\ndescription: 'Use when: unsure'\n---\nBody\n"
  ~/.codex/skills/group/carded/SKILL.md: |
    ---
    name: carded
    description: >
      Spans
      lines.
    metadata:
      short-description: Short
    ---
  ~/.codex/skills/group/carded/agents/openai.yaml: |
    interface:
      display_name: Carded
      short_description: With a card
      brand_color: "#60a5fa"
      icon_small: ./assets/small.svg
      icon_large: ../outside.png
      default_prompt: Use $carded
    dependencies:
      tools: [{type: mcp, value: docs}]
  .agents/skills/windows/SKILL.md: "---\r\nname: windows\r\ndescription: Use when: saved on Windows\r\n---\r\nBody\r\n"
  .codex/skills/nameless/SKILL.md: "---\ndescription: Named after its folder\n---\n"
  .codex/skills/bare/SKILL.md: No front matter.
steps:
  - shell: printf '[skills.bundled]\nenabled = false\n' >> ~/.codex/config.toml
  - call: skills/list
    params: {cwds: [$workspace, $home/elsewhere]}
    expect:
      data:
        - skills:
            - {name: nameless, scope: repo}
            - {name: windows, description: "Use when: saved on Windows"}
            - {name: carded, scope: user, interface: {displayName: Carded, iconLarge: null}}
            - {name: plain}
          errors: [{path: $workspace/.codex/skills/bare/SKILL.md}]
        - skills: [{name: carded}, {name: plain}]
