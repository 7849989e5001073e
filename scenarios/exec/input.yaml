about: Input that follows a command at once reaches it, and none is taken after its end.
steps:
  - racing: [90]
  - send:
      id: 90
      method: command/exec
      params:
        processId: p
        command: [sh, -c, "cat; echo $$ > pid; exec sleep 600"]
        streamStdin: true
        sandboxPolicy: {type: dangerFullAccess}
  - {call: command/exec/write, params: {processId: p, deltaBase64: YWJj, closeStdin: true}}
  - await_file: pid
  - {call: command/exec/write, params: {processId: p, deltaBase64: YWJj}, error: {code: -32600}}
  - {call: command/exec/terminate, params: {processId: p}}
  - {await: 90, expect: {result: {exitCode: 137, stdout: abc}}}
