about: Claude Code's auto-memory follows the App's feature, under the saved key, under the chat's own mode.
adapter_only: It is about Claude Code.
env: {CLAUDE_CODEX_MEMORIES: "1"}
model:
  - &look {run: 'printf "${CLAUDE_CODE_DISABLE_AUTO_MEMORY:-0}" >> off.txt'}
  - say: One.
  - *look
  - say: Two.
  - *look
  - say: Three.
steps:
  - call: experimentalFeature/enablement/set
    params: {enablement: {memories: true, other: true}}
    expect: {enablement: {memories: true, other: null}}
  - call: experimentalFeature/list
    params: {}
    expect: {data: [{name: memories, enabled: true}]}
  - call: config/value/write
    params: {keyPath: features.memories, value: false, mergeStrategy: replace}
  - thread: {sandbox: danger-full-access, approvalPolicy: never}
  - turn: First
  - call: config/value/write
    params: {keyPath: features.memories, value: true, mergeStrategy: replace}
  - turn: Second
  - call: thread/memoryMode/set
    params: {threadId: $thread, mode: disabled}
  - turn: Third
  - {file: off.txt, is: "101"}
