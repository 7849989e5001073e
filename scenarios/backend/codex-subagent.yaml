about: A Codex subagent's approval is asked for in its own thread, and the answer reaches it.
only_on: codex-proxy
model:
  - agent: Count the sheep
  - wait_for_agent
  - [to: Count the sheep, run: echo three > sheep]
  - [to: Count the sheep, say: Three sheep.]
  - say: It says three.
steps:
  - thread: {sandbox: danger-full-access, approvalPolicy: untrusted}
  - racing: [thread/status/changed, thread/tokenUsage/updated, thread/readState/changed, thread/started, turn/started,
      turn/completed, item/started, item/completed, item/agentMessage/delta, serverRequest/resolved]
  - {turn: Delegate, until: turn/started}
  - {await: item/completed, where: {item: {tool: spawnAgent}}, save: {child: /item/receiverThreadIds/0}}
  - {await: item/commandExecution/requestApproval, expect: {threadId: $child}}
  - answer: accept
  - {await: turn/completed, where: {threadId: $child}}
  - {await: turn/completed, where: {threadId: $thread}}
  - {file: sheep, is: "three\n"}
