about: A confined command keeps the shell's folder, its quoting, its exit code and Claude Code's `rg`.
real_programs: It needs a sandbox, and Claude Code's own shell.
adapter_only: Codex's shell keeps no state.
files: {sub/a.txt: "needle\n"}
model:
  - run: cd sub
  - run: "rg -l needle . | cat; cat <<'E'\nit's \"$HOME\" `x` \\ !\nE\nexit 3"
  - say: Done.
steps:
  - thread: {sandbox: read-only}
  - {turn: Look, until: turn/started}
  - await: item/completed
    where: {item: {exitCode: 3}}
    expect: {item: {cwd: $workspace/sub, aggregatedOutput: "./a.txt\nit's \"$HOME\" `x` \\ !\n"}}
  - await: turn/completed
