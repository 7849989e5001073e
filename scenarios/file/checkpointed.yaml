about: With the switches set, Claude Code keeps a file as it was before an edit, and the change shows only when it is whole.
adapter_only: It is about switches of the adapter.
env: {CLAUDE_CODEX_ENABLE_FILE_CHECKPOINTING: "1", CLAUDE_CODEX_LIVE_FILE_CHANGES: "0"}
files: {poem.txt: "first draft\n"}
model:
  - {write: poem.txt, content: "one\ntwo\n", hold: true}
  - say: Done.
steps:
  - thread
  - {turn: Write, until: item/completed}
  - release
  - {await: item/started, expect: {item: {changes: [{diff: "@@ -1 +1,2 @@\n-first draft\n+one\n+two\n"}]}}}
  - await: turn/completed
  - shell: grep -r 'first draft' ~/.claude/file-history
