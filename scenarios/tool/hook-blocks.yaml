about: A hook of the user's that blocks a command shows as a run, with its reason.
files:
  ~/.claude/settings.json: &hooks |
    {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo No commands >&2; exit 2"}]}]}}
  ~/.codex/hooks.json: *hooks
model:
  - run: touch made.txt
  - say: I may not.
steps:
  - racing: [warning]
  - thread: {sandbox: danger-full-access, config: {bypass_hook_trust: true}}
  - {turn: Make a file, until: hook/completed, expect: {run: {eventName: preToolUse, status: blocked, entries: [{text: No commands}]}}}
  - await: turn/completed
  - file: made.txt
