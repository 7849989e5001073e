about: A crash of Codex fails the running turn, the next turn resumes the chat, and Codex ends with a killed adapter.
only_on: codex-proxy
model:
  - run: echo $PPID > first.pid
  - say: Noted the walrus.
  - {say: [Half, " of it"], hold: true}
  - run: echo $PPID > second.pid
  - say: Back again.
steps:
  - thread: {approvalPolicy: never, sandbox: danger-full-access}
  - turn: One
  - {turn: Two, until: item/agentMessage/delta}
  - shell: kill -KILL "$(cat first.pid)"
  - {await: turn/completed, expect: {turn: {status: failed, error: {message: Codex ended with status 137.}}}}
  - {turn: Three, expect: {turn: {status: completed}}}
  - model_got: {has: [One, Noted the walrus., Three]}
  - restart: kill
  - await_exit: second.pid
