about: With their switches, another Claude Code folder's hooks, permission rules and subagents hold in a chat.
real_programs: It needs Claude Code's own hooks, rules and subagents.
adapter_only: These are Claude Code's files.
env:
  CLAUDE_CODEX_CLAUDE_CONFIG_DIR: ~/main
  CLAUDE_CODEX_CLAUDE_AGENTS: "1"
  CLAUDE_CODEX_CLAUDE_PERMISSIONS: "1"
  CLAUDE_CODEX_CLAUDE_HOOKS: user
files:
  ~/main/agents/poet.md: "---\r\nname: poet\r\ndescription: Rhymes\r\ntools: Read, Bash\r\n---\r\nYou are a poet.\r\n"
  ~/main/settings.json: |
    {"permissions": {"allow": ["Bash(touch:*)"], "ask": ["Bash(touch asked)"], "deny": ["Bash(touch denied)"]},
     "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo ran >> hook.txt"}]}]}}
model:
  - run: touch allowed ../outside
  - run: touch denied
  - run: touch asked
  - say: Done.
steps:
  - thread: {approvalPolicy: untrusted}
  - turn: Work
    until: item/commandExecution/requestApproval
    expect: {commandActions: [{command: touch asked}]}
  - answer: decline
  - await: turn/completed
  - model_got: {has: [Rhymes]}
  - {file: allowed, is: ""}
  - file: ../outside
  - file: denied
  - {file: hook.txt, is: "ran\n"}
