about: A review is told which branch, commit or matter to look at, and not what the chat has said.
codex_breaks:
  one-ending: The turn starts under another id than it ends with.
  items-within-turn: The items name the id that never started.
env:
  GIT_AUTHOR_NAME: A
  GIT_AUTHOR_EMAIL: a@example.com
  GIT_AUTHOR_DATE: 2026-01-01T00:00:00Z
  GIT_COMMITTER_NAME: A
  GIT_COMMITTER_EMAIL: a@example.com
  GIT_COMMITTER_DATE: 2026-01-01T00:00:00Z
model:
  - say: Answer one.
  - review: &clean {findings: [], overall_correctness: patch is correct, overall_explanation: No faults., overall_confidence_score: 0.9}
  - review: *clean
  - review: *clean
steps:
  - shell: git init -b trunk; git commit --allow-empty -m first; git switch -c topic
  - thread
  - turn: Question one
  - {call: review/start, params: {threadId: $thread, target: {type: baseBranch, branch: trunk}}, then: [turn/completed]}
  - model_got: {has: [trunk], lacks: [Answer one.]}
  - {call: review/start, params: {threadId: $thread, target: {type: commit, sha: 1234567890ab, title: Tidy up}}, then: [turn/completed]}
  - model_got: {has: [1234567890ab]}
  - {call: review/start, params: {threadId: $thread, target: {type: custom, instructions: Look for typos}}, then: [turn/completed]}
  - model_got: {has: [Look for typos]}
  - {call: review/start, params: {threadId: $thread, target: {type: custom, instructions: " "}}, error: {code: -32600}}
  - {call: review/start, params: {threadId: $thread, target: {type: baseBranch, branch: ""}}, error: {code: -32600}}
  - {call: review/start, params: {threadId: $thread, target: {type: commit, sha: ""}}, error: {code: -32600}}
