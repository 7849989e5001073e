about: A diff runs none of the programs that a repository's configuration names.
env:
  GIT_AUTHOR_NAME: A
  GIT_AUTHOR_EMAIL: a@example.com
  GIT_AUTHOR_DATE: 2026-01-01T00:00:00Z
  GIT_COMMITTER_NAME: A
  GIT_COMMITTER_EMAIL: a@example.com
  GIT_COMMITTER_DATE: 2026-01-01T00:00:00Z
adapter_only: Codex runs a repository's content filters.
files: {remote/file: "pushed\n", remote/.gitattributes: "* diff=mine filter=mine\n"}
steps:
  - shell: |
      cd remote; git init -b main; git add .; git commit -m first; git clone . ../clone; cd ../clone
      echo edited >> file; echo untracked > ./-
      for KEY in core.fsmonitor diff.external diff.mine.textconv diff.mine.command filter.mine.clean; do
        git config $KEY "touch $workspace/ran; cat"
      done
      git config color.ui always
  - {call: gitDiffToRemote, params: {cwd: $workspace/clone}}
  - file: ran
