about: A Claude Code that never answers fails the turn with the reason, and is ended.
adapter_only: It is about Claude Code.
env: {CLAUDE_CODEX_CLI: $home/cli, CLAUDE_CODEX_START_TIMEOUT_MS: "200"}
files:
  ~/cli: |
    #!/bin/sh
    echo $$ > pid
    while read -r line; do case $line in *end_session*) exit; esac; done
steps:
  - shell: chmod +x ~/cli
  - thread
  - {turn: Hello, expect: {turn: {status: failed}}}
  - await_exit: pid
