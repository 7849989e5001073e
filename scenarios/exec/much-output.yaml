about: A command runs on past its cap, and output that is too much for one answer is an error.
adapter_only: Codex holds any amount of output.
steps:
  - call: command/exec
    params:
      command: [sh, -c, "seq 1000000 && echo whole >&2"]
      outputBytesCap: 6
      sandboxPolicy: {type: dangerFullAccess}
    expect: {exitCode: 0, stdout: "1\n2\n3\n", stderr: "whole\n"}
  - call: command/exec
    params: {command: [head, -c, "40000000", /dev/zero], disableOutputCap: true, sandboxPolicy: {type: dangerFullAccess}}
    error: {code: -32600}
