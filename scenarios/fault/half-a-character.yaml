about: Half a surrogate pair, which JavaScript leaves where it cuts a string, costs neither an approval nor a message.
adapter_only: It is about Claude Code.
env: {CLAUDE_CODEX_CLI: $home/cli}
files:
  ~/cli: |
    #!/bin/bash
    exec claude "$@" > >(sed -u 's/HALF/\\ud83d/g')
model:
  - run: echo made > made.txt && echo HALF
  - say: Done HALF
steps:
  - shell: chmod +x ~/cli
  - thread: {approvalPolicy: untrusted}
  - {turn: Make a file, until: item/commandExecution/requestApproval}
  - answer: accept
  - {await: turn/completed, expect: {turn: {items: [{text: "Done \uFFFD"}]}}}
  - {file: made.txt, is: "made\n"}
