about: A failed command shows its exit code and both streams, and the turn goes on.
model:
  - run: echo oops >&2; exit 3
  - say: It failed.
steps:
  - thread: {sandbox: danger-full-access}
  - turn: Try it
    until: item/started
  - await: item/completed
    where: {item: {type: commandExecution}}
    expect: {item: {status: failed, exitCode: 3, aggregatedOutput: "oops\n"}}
  - await: turn/completed
    expect: {turn: {status: completed}}
