about: A command is answered with its exit code and output, within its cap and timeout.
files: {sub/file: "in sub\n"}
steps:
  - call: command/exec
    params:
      command: [sh, -c, 'cat file; echo "$1 $WORD" >&2; exit 3', sh, "two; words"]
      cwd: sub
      env: {WORD: set}
      sandboxPolicy: {type: dangerFullAccess}
    expect: {exitCode: 3, stdout: "in sub\n", stderr: "two; words set\n"}
  - call: command/exec
    params: {command: [sh, -c, printf 123456789], outputBytesCap: 4, permissionProfile: ":danger-full-access"}
    expect: {exitCode: 0, stdout: "1234"}
  - call: command/exec
    params: {command: [sleep, "600"], timeoutMs: 1, sandboxPolicy: {type: externalSandbox}}
    expect: {exitCode: 124}
