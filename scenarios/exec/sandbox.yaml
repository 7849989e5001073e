about: A command writes only where its sandbox lets it.
real_programs: It needs a sandbox.
files: {sub/file: ""}
steps:
  - call: command/exec
    params: {command: [sh, -c, "touch ../by-default 2> /dev/null"]}
    expect: {exitCode: 1}
  - file: ../by-default
  - call: command/exec
    params: {command: [sh, -c, "touch refused 2> /dev/null"], sandboxPolicy: {type: readOnly}}
    expect: {exitCode: 1}
  - file: refused
  - call: command/exec
    params: {command: [sh, -c, "touch inside ../outside 2> /dev/null"], sandboxPolicy: {type: workspaceWrite}}
    expect: {exitCode: 1}
  - {file: inside, is: ""}
  - file: ../outside
  - call: command/exec
    params: {command: [sh, -c, "touch here ../above 2> /dev/null"], cwd: sub, permissionProfile: ":workspace"}
    expect: {exitCode: 1}
  - {file: sub/here, is: ""}
  - file: above
  - call: command/exec
    params: {command: [sleep, "600"], timeoutMs: 500, sandboxPolicy: {type: workspaceWrite}}
    expect: {exitCode: 124}
