about: On the codex-proxy route with no model named anywhere, the picker is Codex's own, and a chat leaves the choice to Codex.
only_on: codex-proxy
model:
  - say: Hello.
steps:
  - shell: sed -i '/^model = /d' ~/.codex/config.toml
  - {call: model/list, params: {limit: 2}, expect: {data: [{id: default, isDefault: true}, {isDefault: false}]}}
  - thread
  - {turn: Hi, expect: {turn: {status: completed}}}
  - model_got: {model: gpt-}
