about: Input that is sent without waiting arrives in order, and output is streamed by its kind.
steps:
  - racing: [process/outputDelta, process/exited, 91, 92, 93]
  - send:
      id: 91
      method: process/spawn
      params:
        processHandle: p
        command: [sh, -c, 'T=$(cat); printf "$T"; printf warning >&2']
        cwd: $workspace
        streamStdin: true
        streamStdoutStderr: true
        outputBytesCap: 6
  - send: {id: 92, method: process/writeStdin, params: {processHandle: p, deltaBase64: YWJj}}
  - send: {id: 93, method: process/writeStdin, params: {processHandle: p, deltaBase64: ZA==, closeStdin: true}}
  - await: 91
  - await: 92
  - await: 93
  - {await: process/outputDelta, where: {stream: stdout}, expect: {deltaBase64: YWJjZA==, capReached: false}}
  - {await: process/outputDelta, where: {stream: stderr}, expect: {deltaBase64: d2Fybmlu, capReached: true}}
  - {await: process/exited, expect: {exitCode: 0, stdout: "", stderrCapReached: true}}
