about: A subagent's own subagent has a thread under it, and the family can be read after a restart and is archived as one.
adapter_only: Codex's subagents may not start subagents.
model:
  - agent: Ask the shepherd
  - [to: Ask the shepherd, agent: Count the sheep]
  - [to: Count the sheep, think: Easy., say: Three sheep.]
  - [to: Ask the shepherd, say: He says three.]
  - say: Three.
steps:
  - thread
  - {turn: Delegate, until: turn/started}
  - {await: thread/started, expect: {thread: {parentThreadId: $thread}}, save: {child: /thread/id}}
  - {await: thread/started, expect: {thread: {parentThreadId: $child}}, save: {grandchild: /thread/id}}
  - {await: turn/completed, where: {threadId: $thread}}
  - restart
  - {connect: app, client: codex_desktop}
  - call: thread/read
    params: {threadId: $grandchild}
    expect: {thread: {turns: [{status: completed, items: [{type: userMessage}, {type: reasoning}, {text: Three sheep.}]}]}}
  - {call: thread/archive, params: {threadId: $thread}, then: [thread/archived, thread/archived, thread/archived]}
