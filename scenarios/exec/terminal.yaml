about: A command on a terminal takes input and a new size, holds up no other request, and can be ended.
files:
  sizes.sh: |
    stty -echo
    while printf %s "$(stty size)"; do read -r _; done
steps:
  - racing: [command/exec/outputDelta, 90]
  - send:
      id: 90
      method: command/exec
      params:
        processId: p
        command: [sh, sizes.sh]
        tty: true
        size: {rows: 30, cols: 100}
        disableTimeout: true
        sandboxPolicy: {type: dangerFullAccess}
  - {await: command/exec/outputDelta, expect: {deltaBase64: MzAgMTAw}} # 30 100
  - {call: command/exec/resize, params: {processId: p, size: {rows: 50, cols: 132}}}
  - {call: command/exec/write, params: {processId: p, deltaBase64: Cg==}}
  - {await: command/exec/outputDelta, expect: {deltaBase64: NTAgMTMy}} # 50 132
  - call: command/exec
    params: {processId: p, command: [sh], sandboxPolicy: {type: dangerFullAccess}}
    error: {code: -32600}
  - {call: command/exec/terminate, params: {processId: p}}
  - {await: 90, expect: {result: {exitCode: 1}}}
