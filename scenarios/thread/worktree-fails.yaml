about: Where git cannot make a worktree, the thread works in the checkout and says so.
adapter_only: Codex's server makes no worktrees.
env: {CLAUDE_CODEX_AUTO_WORKTREE: "1"}
steps:
  - shell: git init -b main
  - {call: thread/start, params: {cwd: $workspace}, expect: {cwd: $workspace}, then: [warning]}
