about: What would lose a file, never end or fill the memory is refused. Listings are sorted.
adapter_only: Codex empties a file that is copied onto itself, and lists in the disk's order.
files: {file: kept}
steps:
  - shell: mkfifo pipe; ln -s file link; dd if=/dev/null of=huge bs=1048576 seek=49
  - {call: fs/copy, params: {sourcePath: $workspace/file, destinationPath: $workspace/link}, error: {code: -32600}}
  - {file: file, is: kept}
  - {call: fs/copy, params: {sourcePath: $workspace/file, destinationPath: $workspace/pipe}, error: {code: -32600}}
  - {call: fs/writeFile, params: {path: $workspace/pipe, dataBase64: ""}, error: {code: -32600}}
  - {call: fs/readFile, params: {path: $workspace/pipe}, error: {code: -32600}}
  - {call: fs/readFile, params: {path: $workspace/huge}, error: {code: -32600}}
  - {call: fs/readDirectory, params: {path: $workspace}}
