about: With its switch, the user's notify program hears of a completed turn. A project's does not take its place.
env: {CLAUDE_CODEX_CODEX_NOTIFY: "1"}
files:
  .codex/config.toml: notify = ["touch", "project.txt"]
model:
  - say: Done.
steps:
  - shell: |
      touch ~/.codex/config.toml
      echo "notify = ['sh', '-c', 'echo \"\$0\" > $workspace/event']" | cat - ~/.codex/config.toml > new
      grep -q projects new || printf '[projects."$workspace"]\ntrust_level = "trusted"\n' >> new
      mv new ~/.codex/config.toml
  - racing: [warning]
  - thread
  - turn: Work
  - await_file: event
  - shell: |
      grep '"type":"agent-turn-complete","thread-id":"$thread","turn-id":"$turn","cwd":"$workspace","client":"' event
      grep '"input-messages":\["Work"\],"last-assistant-message":"Done."' event
