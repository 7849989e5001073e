about: A copy keeps links as links, passes over pipes, and cannot go into itself.
files: {tree/deep/file: text}
steps:
  - shell: ln -s deep/file tree/link; mkfifo tree/pipe; ln -s tree alias
  - call: fs/copy
    params: {sourcePath: $workspace/tree/deep/file, destinationPath: $workspace/one}
  - {file: one, is: text}
  - call: fs/copy
    params: {sourcePath: $workspace/tree, destinationPath: $workspace/new/tree, recursive: true}
  - {file: new/tree/link, is: text}
  - shell: test -L new/tree/link; test ! -e new/tree/pipe
  - call: fs/copy
    params: {sourcePath: $workspace/tree, destinationPath: $workspace/other}
    error: {code: -32600}
  - call: fs/copy
    params: {sourcePath: $workspace/tree, destinationPath: $workspace/alias/inner, recursive: true}
    error: {code: -32600}
  - call: fs/copy
    params: {sourcePath: $workspace/tree/pipe, destinationPath: $workspace/other}
    error: {code: -32600}
  - call: fs/copy
    params: {sourcePath: $workspace/missing, destinationPath: $workspace/other}
    error: {code: -32603}
