about: A command's output shows while it runs.
env: {CLAUDE_CODEX_COMMAND_OUTPUT_POLL_MS: "50"}
model:
  - run: after() { until test -e $1; do sleep 0.05; done; }; after one; echo early; after two; echo late >&2; exit 3
  - say: It failed.
steps:
  - thread: {approvalPolicy: never, sandbox: danger-full-access}
  - {turn: Run it, until: item/completed}
  - await: item/started
  - shell: touch one
  - {await: item/commandExecution/outputDelta, expect: {delta: "early\n"}}
  - shell: touch two
  - {await: item/completed, expect: {item: {exitCode: 3, aggregatedOutput: "early\nlate\n"}}}
  - await: turn/completed
