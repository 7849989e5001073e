about: AGENTS.md files reach the model from the user's own down to the folder's. An override wins, and the cap cuts.
files:
  ~/.codex/AGENTS.md: Replaced everywhere.
  ~/.codex/AGENTS.override.md: "From the user.\r\n"
  AGENTS.md: From the root.
  a/AGENTS.md: Replaced in the middle.
  a/AGENTS.override.md: From the middle.
  a/b/NOTES.md: From the fallback.
  a/b/c/AGENTS.md: From the end. Past the cap.
  other/AGENTS.md: From next door.
model:
  - say: Read.
steps:
  - shell: |
      git init -q
      touch ~/.codex/config.toml
      printf 'project_doc_max_bytes = 61\nproject_doc_fallback_filenames = ["NOTES.md"]\n' | cat - ~/.codex/config.toml > new
      mv new ~/.codex/config.toml
  - racing: [warning]
  - thread: {cwd: $workspace/a/b/c}
  - turn: Report
  - await: warning
  - model_got:
      has: [From the user., From the root., From the middle., From the fallback., From the end.]
      lacks: [Replaced everywhere, Replaced in the middle, Past the cap, From next door]
