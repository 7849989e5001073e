about: The user's Claude Code hooks show as hook runs, and one that blocks a call or a prompt says why.
adapter_only: These are Claude Code's hooks.
files:
  ~/.claude/settings.json: |
    {"hooks": {
      "UserPromptSubmit": [{"hooks": [{"type": "command", "command": "! grep -q password || { echo No secrets >&2; exit 2; }"}]}],
      "PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo No commands >&2; exit 2"}]}],
      "Stop": [{"hooks": [{"type": "command", "command": "echo It broke >&2; exit 1"}]}]
    }}
model:
  - run: touch made.txt
  - say: I may not.
steps:
  - thread: {sandbox: danger-full-access}
  - {turn: Make a file, until: hook/completed, expect: {run: {eventName: userPromptSubmit, status: completed}}}
  - {await: hook/completed, expect: {run: {eventName: preToolUse, status: blocked, entries: [{text: No commands}]}}}
  - {await: hook/completed, expect: {run: {eventName: stop, status: failed}}}
  - await: turn/completed
  - file: made.txt
  - {turn: Here is my password, until: hook/completed, expect: {run: {status: blocked}}}
  - await: turn/completed
