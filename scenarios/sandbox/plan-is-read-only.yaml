about: In Plan mode a command runs read-only even under full access, and an edit is refused.
real_programs: It needs a sandbox.
adapter_only: Codex only tells its model to change nothing.
model:
  - run: touch a.txt
  - {write: b.txt, content: "b\n"}
  - say: The plan.
steps:
  - thread: {sandbox: danger-full-access}
  - turn: Plan it
    params: {collaborationMode: {mode: plan, settings: {model: $model}}}
  - file: a.txt
  - file: b.txt
