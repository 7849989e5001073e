about: The diff from the remote holds unpushed commits, edits and untracked files.
env:
  GIT_AUTHOR_NAME: A
  GIT_AUTHOR_EMAIL: a@example.com
  GIT_AUTHOR_DATE: 2026-01-01T00:00:00Z
  GIT_COMMITTER_NAME: A
  GIT_COMMITTER_EMAIL: a@example.com
  GIT_COMMITTER_DATE: 2026-01-01T00:00:00Z
files: {remote/file: "pushed\n", remote/.gitignore: "*.log\n"}
steps:
  - {call: gitDiffToRemote, params: {cwd: $workspace}, error: {code: -32600}}
  - shell: cd remote; git init -b main; git add .; git commit -m first; git clone . ../clone
  - {call: gitDiffToRemote, params: {cwd: $workspace/remote}, error: {code: -32600}}
  - {call: gitDiffToRemote, params: {cwd: $workspace/clone}, expect: {diff: ""}}
  - shell: |
      cd clone; git switch -c topic; echo committed >> file; git commit -am second
      echo edited >> file; echo untracked > new; touch ignored.log
  - {call: gitDiffToRemote, params: {cwd: $workspace/clone}}
  - shell: cd clone; git push origin topic; rm new
  - {call: gitDiffToRemote, params: {cwd: $workspace/clone}}
  - shell: cd clone; git switch --detach
  - {call: gitDiffToRemote, params: {cwd: $workspace/clone}}
