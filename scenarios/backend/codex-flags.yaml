about: A provider that only the adapter's -c flags define reaches Codex, also for a fork, and is in no argument of Codex's.
only_on: codex-proxy
env: {CLAUDE_CODEX_RUNTIME_TYPE: ""}
arguments:
  - -c
  - model_providers.own={name="Own", base_url="$model_url/v1", experimental_bearer_token="hush-hush"}
  - -c
  - model_provider=own
  - -c
  - model=$other_model
model:
  - run: ps -o args= -p $PPID | cut -d ' ' -f 2- > arguments
  - say: Hello.
  - say: Again.
steps:
  - shell: printf 'features.plugins = false\nfeatures.shell_snapshot = false\n' > $home/.codex/config.toml
  - thread: {approvalPolicy: never, sandbox: danger-full-access}
  - {turn: One, expect: {turn: {status: completed}}}
  - {file: arguments, is: "app-server\n"}
  - {call: thread/fork, params: {threadId: $thread, excludeTurns: true}}
  - {turn: Two, expect: {turn: {status: completed}}}
  - model_got: {model: $other_model, has: [Hello., Two]}
