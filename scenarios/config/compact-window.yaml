about: The auto-compact window comes from the thread, else from what is saved, else from config.toml, within Claude Code's range.
adapter_only: It is about Claude Code.
env: {CLAUDE_CODEX_CODEX_AUTO_COMPACT: "1", CLAUDE_CODE_AUTO_COMPACT_WINDOW: "900000"}
files:
  ~/.codex/config.toml: model_auto_compact_token_limit = 300_000
model:
  - &look {run: echo $CLAUDE_CODE_AUTO_COMPACT_WINDOW >> windows.txt}
  - say: One.
  - *look
  - say: Two.
  - *look
  - say: Three.
steps:
  - call: config/read
    params: {cwd: $workspace}
    expect: {config: {model_auto_compact_token_limit: 300000}}
  - thread: {sandbox: danger-full-access, approvalPolicy: never}
  - turn: First
  - call: config/value/write
    params: {keyPath: model_auto_compact_token_limit, value: 5, mergeStrategy: replace}
  - turn: Second
  - model_got: {has: [First, Second]}
  - thread: {sandbox: danger-full-access, approvalPolicy: never, config: {model_auto_compact_token_limit: 200000}}
  - turn: Third
  - {file: windows.txt, is: "300000\n100000\n200000\n"}
