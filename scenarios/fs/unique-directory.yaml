about: Each claim of a folder gets a name of its own, and follows only the links that it was told to.
steps:
  - call: fs/createUniqueDirectory
    params: {path: $workspace/a/task}
  - call: fs/createUniqueDirectory
    params: {path: $workspace/a/task, subdirectories: [in, out]}
    expect: {path: $workspace/a/task-2, subdirectoriesCreated: true}
  - shell: test -d a/task-2/in; test -d a/task-2/out; ln -s a link; for n in $(seq 4 100); do mkdir a/task-$n; done
  - call: fs/createUniqueDirectory
    params: {path: $workspace/link/task}
    error: {code: -32603}
  - call: fs/createUniqueDirectory
    params: {path: $workspace/link/task, resolveSymlinksThrough: $workspace/link}
    expect: {path: $workspace/a/task-3}
  - call: fs/createUniqueDirectory
    params: {path: $workspace/a/task}
  - {call: fs/createUniqueDirectory, params: {path: $workspace/a/../b}, error: {code: -32600}}
  - {call: fs/createUniqueDirectory, params: {path: /}, error: {code: -32600}}
  - call: fs/createUniqueDirectory
    params: {path: $workspace/b, resolveSymlinksThrough: $workspace/a}
    error: {code: -32600}
  - {call: fs/createUniqueDirectory, params: {path: $workspace/b, subdirectories: [../c]}, error: {code: -32600}}
  - file: b
