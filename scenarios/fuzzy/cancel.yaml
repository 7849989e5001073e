about: A search is cancelled by the next one with its token, and then finds nothing.
adapter_only: Codex answers a cancelled search with what it had found by then.
steps:
  # Each folder links to the next twice, so that a walk has a billion paths before it.
  - shell: mkdir 0; for n in $(seq 30); do mkdir $n; ln -s ../$n $((n - 1))/a; ln -s ../$n $((n - 1))/b; done
  - racing: [90]
  - send: {id: 90, method: fuzzyFileSearch, params: {query: a, roots: [$workspace/0], cancellationToken: t}}
  - {call: fuzzyFileSearch, params: {query: a, roots: [$workspace/29], cancellationToken: t}, expect: {files: [{path: a}]}}
  - {await: 90, expect: {result: {files: []}}}
