about: A review of uncommitted changes shows its findings, and the chat knows them afterwards.
codex_breaks:
  one-ending: The turn starts under another id than it ends with.
  items-within-turn: The items name the id that never started.
files: {sum.py: "def add(a, b):\n    return a - b\n"}
model:
  - review:
      findings:
        - title: "[P1] Add the numbers"
          body: It subtracts them.
          confidence_score: 0.9
          priority: 1
          code_location: {absolute_file_path: /project/sum.py, line_range: {start: 2, end: 2}}
      overall_correctness: patch is incorrect
      overall_explanation: One bug.
      overall_confidence_score: 0.8
  - say: Fixing.
steps:
  - shell: git init -b main
  - thread
  - {call: review/start, params: {threadId: $thread, target: {type: uncommittedChanges}}}
  - {await: turn/completed, expect: {turn: {id: $turn, status: completed}}}
  - turn: Fix it
  - model_got: {has: [It subtracts them., Fix it]}
