about: A file change shows while Claude still writes it, and is whole before the user is asked.
adapter_only: The mock Responses API does not stream patches.
model:
  - {write: poem.txt, content: "one\ntwo\n", hold: true}
  - say: Done.
steps:
  - thread: {approvalPolicy: untrusted}
  - {turn: Write, until: item/completed}
  - {await: item/started, expect: {item: {type: fileChange, changes: [{diff: "one\n"}]}}}
  - release
  - {await: item/fileChange/patchUpdated, expect: {changes: [{diff: "one\ntwo\n"}]}}
  - answer: accept
  - await: turn/completed
  - file: $home/.claude/file-history
