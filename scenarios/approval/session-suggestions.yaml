about: With CLAUDE_CODEX_SESSION_SUGGESTIONS=1 an approval for the session covers its folder, but no hidden file there.
adapter_only: It is a setting of the adapter.
env: {CLAUDE_CODEX_SESSION_SUGGESTIONS: "1"}
model:
  - {write: one.txt, content: "1\n"}
  - {write: two.txt, content: "2\n"}
  - {write: .mcp.json, content: "{}\n"}
  - say: Done.
steps:
  - thread: {approvalPolicy: untrusted}
  - {turn: Write, until: item/fileChange/requestApproval}
  - answer: acceptForSession
  - await: item/fileChange/requestApproval
  - {file: two.txt, is: "2\n"}
  - answer: decline
  - await: turn/completed
  - file: .mcp.json
