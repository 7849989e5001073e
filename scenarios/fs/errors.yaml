about: A file request that cannot be met says why, and changes nothing.
files: {file: kept}
steps:
  - {call: fs/readFile, params: {path: file}, error: {code: -32600}}
  - {call: fs/readFile, params: {path: $workspace/missing}, error: {code: -32603}}
  - {call: fs/readFile, params: {path: $workspace}, error: {code: -32600}}
  - {call: fs/writeFile, params: {path: $workspace/file, dataBase64: "!!"}, error: {code: -32600}}
  - {call: fs/writeFile, params: {path: $workspace/missing/file, dataBase64: ""}, error: {code: -32603}}
  - {call: fs/getMetadata, params: {path: $workspace/missing}, error: {code: -32603}}
  - {call: fs/readDirectory, params: {path: $workspace/file}, error: {code: -32603}}
  - {call: fs/createDirectory, params: {path: $workspace/file}, error: {code: -32603}}
  - {call: fs/createDirectory, params: {path: $workspace/a/b, recursive: false}, error: {code: -32603}}
  - {file: file, is: kept}
