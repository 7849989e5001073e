about: A watch waits for a path that is not there yet, and outlasts its removal.
steps:
  - racing: [fs/changed]
  - call: fs/watch
    params: {watchId: w, path: $workspace/a/b}
  - shell: mkdir -p made/b; mv made a
  - {await: fs/changed, where: {changedPaths: [$workspace/a/b]}}
  - shell: rmdir a/b
  - {await: fs/changed, where: {changedPaths: [$workspace/a/b]}}
  - shell: mkdir a/b
  - {await: fs/changed, where: {changedPaths: [$workspace/a/b]}}
  - shell: mkdir a/b/entry
  - {await: fs/changed, where: {changedPaths: [$workspace/a/b/entry]}}
