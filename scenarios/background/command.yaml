about: A command outlives its turn and streams on. Its end closes its item with its exit code, and starts a turn.
adapter_only: Codex starts no turn when a command ends.
env: {CLAUDE_CODEX_COMMAND_OUTPUT_POLL_MS: "50"}
model:
  - {run: "echo early; until test -e go; do sleep 0.05; done; echo late; exit 3", background: true}
  - say: It runs.
  - say: It failed.
steps:
  - connect: app
    client: codex_desktop
  - thread: {approvalPolicy: never, sandbox: danger-full-access}
  - racing: [item/commandExecution/outputDelta]
  - {turn: Start it, expect: {turn: {items: [{text: It runs.}]}}}
  - {await: item/commandExecution/outputDelta, expect: {delta: "early\n"}}
  - shell: touch go
  - {await: item/completed, expect: {turnId: $turn, item: {exitCode: 3, aggregatedOutput: "early\nlate\n"}}}
  - {await: turn/completed, expect: {turn: {items: [{text: It failed.}]}}}
  - call: thread/turns/list
    params: {threadId: $thread, itemsView: full}
    expect: {data: [{}, {items: [{}, {exitCode: 3}, {}]}]}
