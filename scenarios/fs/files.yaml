about: A client writes, reads, inspects and removes files.
files: {old.txt: "old\n"}
steps:
  - call: fs/writeFile
    params: {path: $workspace/old.txt, dataBase64: bmV3DQo=}
  - file: old.txt
    is: "new\r\n"
  - shell: printf '\000\377' > bytes; ln -s bytes link
  - call: fs/readFile
    params: {path: $workspace/nowhere/../link}
    expect: {dataBase64: AP8=}
  - call: fs/getMetadata
    params: {path: $workspace/link}
    expect: {isFile: true, isSymlink: true}
  - call: fs/remove
    params: {path: $workspace/link}
  - file: link
  - call: fs/getMetadata
    params: {path: $workspace/bytes}
    expect: {isSymlink: false}
