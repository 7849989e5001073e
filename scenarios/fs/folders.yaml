about: A client makes, lists and removes folders. A link lists as what it leads to, or not at all.
steps:
  - call: fs/createDirectory
    params: {path: $workspace/a/b}
  - call: fs/getMetadata
    params: {path: $workspace/a/b}
    expect: {isDirectory: true}
  - shell: touch a/b/file; mkdir links; ln -s ../a links/good; ln -s nowhere links/broken
  - call: fs/readDirectory
    params: {path: $workspace/a/b}
  - call: fs/readDirectory
    params: {path: $workspace/links}
    expect: {entries: [{fileName: good, isDirectory: true}]}
  - call: fs/remove
    params: {path: $workspace/links}
  - file: a/b/file
    is: ""
  - call: fs/remove
    params: {path: $workspace/a, recursive: false}
    error: {code: -32603}
  - call: fs/remove
    params: {path: $workspace/a}
  - file: a
  - call: fs/remove
    params: {path: $workspace/a}
  - call: fs/remove
    params: {path: $workspace/a, force: false}
    error: {code: -32603}
