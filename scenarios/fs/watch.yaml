about: A watch reports a folder's own entries, or a file that an editor replaces, until it is ended.
files: {folder/deep/file: "", note: ""}
steps:
  - call: fs/watch
    params: {watchId: folder, path: $workspace/folder}
  - call: fs/watch
    params: {watchId: folder, path: $workspace/note}
    error: {code: -32600}
  - call: fs/watch
    params: {watchId: note, path: $workspace/note}
  - shell: echo more > folder/deep/file; mkdir folder/new
  - await: fs/changed
    expect: {watchId: folder, changedPaths: [$workspace/folder/new]}
  - call: fs/unwatch
    params: {watchId: folder}
  - shell: mkdir folder/unseen; echo saved > draft; mv draft note
  - await: fs/changed
    expect: {watchId: note, changedPaths: [$workspace/note]}
  - call: fs/unwatch
    params: {watchId: never-was}
