about: A process gets its folder and variables, and its exit brings its output, up to the cap.
env: {KEPT: kept, DROPPED: dropped}
files: {sub/file: "in sub\n"}
steps:
  - call: process/spawn
    params:
      processHandle: p
      command: [sh, -c, 'cat file -; echo "$KEPT $ADDED ${DROPPED-unset}" >&2; exit 3']
      cwd: $workspace/sub
      env: {ADDED: added, DROPPED: null}
  - await: process/exited
    expect: {exitCode: 3, stdout: "in sub\n", stderr: "kept added unset\n"}
  - call: process/spawn
    params: {processHandle: capped, command: [sh, -c, printf 123456789], cwd: $workspace, outputBytesCap: 4}
  - await: process/exited
    expect: {exitCode: 0, stdout: "1234", stdoutCapReached: true}
  - call: process/spawn
    params: {processHandle: slow, command: [sleep, "600"], cwd: $workspace, timeoutMs: 1}
  - await: process/exited
    expect: {exitCode: 124}
