about: A new thread works in a worktree of its own, though the client goes on naming the checkout.
adapter_only: Codex's server makes no worktrees.
env: {CLAUDE_CODEX_AUTO_WORKTREE: "1", CLAUDE_CODEX_WORKTREE_ROOT: $home/trees}
model:
  - run: git branch --show-current | cut -d/ -f1 > branch.txt
  - say: Done.
steps:
  - shell: git init -b main; git -c user.name=A -c user.email=a@example.com commit --allow-empty -m first
  - thread: {sandbox: danger-full-access, approvalPolicy: never}
  - {turn: Work, params: {cwd: $workspace}}
  - file: branch.txt
  - shell: test "$(cat "$HOME"/trees/*/branch.txt)" = claude-codex
