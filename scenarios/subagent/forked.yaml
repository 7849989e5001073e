about: A forked subagent knows its parent's conversation. With CLAUDE_CODEX_SUBAGENT_ITEMS=0 its thread has only the prompt, what asks and the answer.
adapter_only: It is about a switch of the adapter.
env: {CLAUDE_CODEX_SUBAGENT_ITEMS: "0"}
files: {flock.txt: "three\n"}
model:
  - {agent: Count the sheep, fork: true}
  - [to: Count the sheep, say: Looking., view: flock.txt]
  - [to: Count the sheep, run: wc -l flock.txt]
  - [to: Count the sheep, say: Three sheep.]
  - say: Three.
steps:
  - thread: {approvalPolicy: untrusted, sandbox: danger-full-access}
  - {turn: Mind the farm, until: turn/started}
  - {await: thread/started, expect: {thread: {agentRole: fork}}, save: {child: /thread/id}}
  - await: item/commandExecution/requestApproval
  - model_got: {has: [Mind the farm, Count the sheep]}
  - answer: accept
  - {await: turn/completed, where: {threadId: $thread}}
  - call: thread/turns/list
    params: {threadId: $child, itemsView: full}
    expect: {data: [{items: [{type: userMessage}, {exitCode: 0}, {text: Three sheep.}]}]}
