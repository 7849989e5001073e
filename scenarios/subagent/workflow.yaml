about: /workflows runs a task as a workflow, whose agents have threads, and alone it lists the chat's runs.
adapter_only: Codex has no workflows.
model:
  - tool: Workflow
    input:
      script: |
        export const meta = {name: 'count', description: 'Counts the flock'}
        return await agent('Count the sheep', {label: 'counter'})
  - say: Started.
  - [to: Count the sheep, pause, run: echo three]
  - [to: Count the sheep, say: Three sheep.]
  - say: There are three.
steps:
  - thread: {approvalPolicy: never, sandbox: danger-full-access}
  - racing: [thread/started, turn/started, thread/status/changed, thread/tokenUsage/updated, item/started, item/completed]
  - turn: /workflows Mind the farm
  - {await: thread/started, expect: {thread: {name: counter, parentThreadId: $thread}}, save: {child: /thread/id}}
  - {call: thread/read, params: {threadId: $thread}, expect: {readState: {firstUnread: null}}}
  - release
  - {await: turn/completed, expect: {threadId: $child, turn: {status: completed, rootTurnId: $turn}}}
  - {await: turn/completed, expect: {threadId: $thread}}
  - model_got: {has: ["ultracode: Mind the farm", Three sheep.]}
  - {call: thread/turns/list, params: {threadId: $child, itemsView: full}, expect: {data: [{items: [{}, {aggregatedOutput: "three\n"}, {}]}]}}
  - turn: /workflows
