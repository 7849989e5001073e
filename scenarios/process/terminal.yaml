about: A process on a terminal sees its size change, and Ctrl-C interrupts it.
files:
  sizes.sh: |
    stty -echo
    trap 'exit 7' INT
    while printf %s "$(stty size < /dev/tty)"; do read -r _; done
steps:
  - racing: [process/outputDelta, process/exited]
  - call: process/spawn
    params: {processHandle: p, command: [sh, sizes.sh], cwd: $workspace, tty: true, timeoutMs: null}
  - {await: process/outputDelta, expect: {deltaBase64: MjQgODA=}} # 24 80
  - call: process/resizePty
    params: {processHandle: p, size: {rows: 50, cols: 132}}
  - call: process/writeStdin
    params: {processHandle: p, deltaBase64: Cg==}
  - {await: process/outputDelta, expect: {deltaBase64: NTAgMTMy}} # 50 132
  - call: process/writeStdin
    params: {processHandle: p, deltaBase64: Aw==}
  - {await: process/exited, expect: {exitCode: 7}}
