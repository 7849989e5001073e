about: Claude's Read shows as a read, and one that fails as a failed command, even of an image.
adapter_only: Codex has no such tool.
files: {flock.txt: "sheep\n"}
model:
  - view: flock.txt
  - view: missing.png
  - say: Sheep.
steps:
  - thread
  - {turn: Look, until: item/completed}
  - {await: item/completed, expect: {item: {status: completed, commandActions: [{type: read, name: flock.txt}]}}}
  - {await: item/completed, expect: {item: {type: commandExecution, status: failed}}}
  - await: turn/completed
