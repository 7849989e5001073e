about: A title thread runs on Claude where Codex is installed and has neither a login nor a provider.
only_on: codex-proxy
env: {CLAUDE_CODEX_RUNTIME_TYPE: ""}
model:
  - json: {title: Walruses}
steps:
  - shell: rm $home/.codex/config.toml
  - thread: {ephemeral: true, threadSource: thread_title, model: $model, approvalPolicy: never, sandbox: read-only}
  - turn: Title this chat
    params: {outputSchema: {type: object, properties: {title: {type: string}}}}
  - model_got: {model: haiku}
