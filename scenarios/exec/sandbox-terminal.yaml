about: A command in a sandbox can have a terminal.
real_programs: It needs a sandbox.
steps:
  - racing: [command/exec/outputDelta, 90]
  - send:
      id: 90
      method: command/exec
      params:
        processId: p
        command: [sh, -c, 'stty -echo; printf %s "$(stty size)"; read -r CODE; exit $CODE']
        tty: true
        sandboxPolicy: {type: readOnly}
  - {await: command/exec/outputDelta, expect: {deltaBase64: MjQgODA=}} # 24 80
  - {call: command/exec/write, params: {processId: p, deltaBase64: NQo=}} # 5
  - {await: 90, expect: {result: {exitCode: 5}}}
