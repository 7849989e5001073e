about: PyPI's claude-p gets the earlier turns after a restart, an answer that it misreads as a dialog counts, and a failure is passed on.
only_on: claude-p-pypi
env: {CLAUDE_CODEX_ALLOWED_TOOLS: Bash, CLAUDE_CODEX_WEBSEARCH: "0"}
model:
  - run: echo made > made.txt
  - say: You may allow that permission.
  - fail: 500
steps:
  - thread: {sandbox: danger-full-access}
  - turn: --help
    expect: {turn: {status: completed, items: [{text: You may allow that permission.}]}}
  - {file: made.txt, is: "made\n"}
  - model_got: {has: ["The user says:\n--help"], effort: medium, tools: {WebSearch: false}}
  - restart: stop
  - call: thread/resume
    params: {threadId: $thread, excludeTurns: true}
  - turn: Again
    expect: {turn: {status: failed}}
  - model_got: {has: ["User: --help", "You: You may allow that permis-sion.", Again]}
  - call: thread/delete
    params: {threadId: $thread}
    then: [thread/deleted]
  - shell: test -z "$(ls $home/.codex/claude-codex-adapter/claude-p)"
