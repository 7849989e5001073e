about: A watch through a link reports paths as the client spelled them.
adapter_only: Codex reports nothing for a folder that is watched through a link.
steps:
  - shell: mkdir real; ln -s real link
  - call: fs/watch
    params: {watchId: w, path: $workspace/link}
  - shell: mkdir real/entry
  - {await: fs/changed, expect: {changedPaths: [$workspace/link/entry]}}
