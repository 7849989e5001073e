about: A chat whose folder does not exist fails its turn, naming the folder.
adapter_only: Codex calls the model all the same.
steps:
  - thread: {cwd: $workspace/gone}
  - turn: Hi
    expect: {turn: {status: failed}}
