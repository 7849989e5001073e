about: Claude is told its limits, and after a denial how to ask. It is told again when they change.
real_programs: It needs a sandbox.
adapter_only: Codex briefs its model in words of its own.
model:
  - run: echo x > ../outside.txt
  - say: I need more.
  - run: echo x > inside.txt
  - say: I cannot.
steps:
  - thread
  - turn: Write outside
  - model_got:
      has: [You can write only in $workspace, The network is off, Read-only file system, The sandbox may have stopped, dangerouslyDisableSandbox]
      lacks: [__confine]
  - file: ../outside.txt
  - turn: Write inside
    params: {approvalPolicy: never, permissions: ":read-only"}
  - model_got: {has: [Write inside, Every file is read-only, You cannot ask]}
  - file: inside.txt
