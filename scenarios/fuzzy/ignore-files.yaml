about: A .gitignore counts within a repository, an .ignore counts anywhere, and hidden files are found.
files:
  repo/.git/HEAD: ""
  repo/.gitignore: "\uFEFF*.log\r\n\r\n!kept.log\r\n"
  repo/dropped.log: ""
  repo/deep/kept.log: ""
  plain/.gitignore: "*.log\n"
  plain/.ignore: "dropped.log\n"
  plain/dropped.log: ""
  plain/.hidden.log: ""
steps:
  - call: fuzzyFileSearch
    params: {query: .log, roots: [$workspace]}
    expect: {files: [{path: plain/.hidden.log}, {path: repo/deep/kept.log}]}
