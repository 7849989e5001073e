about: With Claude Code logged out, the turn fails saying what to do.
adapter_only: It is about Claude Code.
env:
  ANTHROPIC_API_KEY: ""
steps:
  - thread
  - turn: Hi
    expect: {turn: {status: failed}}
