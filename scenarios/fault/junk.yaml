about: Junk between Claude Code's lines, and a line of 12 MB in small writes, change nothing.
adapter_only: It is about Claude Code.
env: {CLAUDE_CODEX_CLI: $home/cli}
files:
  ~/cli: |
    #!/bin/bash
    { printf '{"type":"news","text":"'; head -c 12000000 /dev/zero | tr '\0' x; echo '"}'; } | dd obs=512 status=none
    exec claude "$@" > >(while read -r line; do printf '\377 junk\n[]\n\n{"type":7}\n{"type":"assistant"}\n%s\n' "$line"; done)
model:
  - say: [All, " well."]
steps:
  - shell: chmod +x ~/cli
  - thread
  - {turn: Hello, expect: {turn: {items: [{text: All well.}]}}}
