about: A message that runs out of time in claude-p fails, and is not run again.
only_on: claude-p-npm
env: {CLAUDE_CODEX_CLAUDE_P_TIMEOUT_MS: "1000"}
model:
  - {say: [Never, " done."], hold: true}
steps:
  - thread: {sandbox: danger-full-access}
  - turn: Change things
    expect: {turn: {status: failed}}
