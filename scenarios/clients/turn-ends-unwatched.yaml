about: A turn finishes with no client, and its answer is there afterwards.
model:
  - {say: [Un, watched.], hold: true}
steps:
  - thread
  - turn: Start
    until: item/agentMessage/delta
  - disconnect: main
  - connect: again
  - release
  - await: thread/status/changed
    where: {status: {type: idle}}
  - call: thread/turns/list
    params: {threadId: $thread}
    expect: {data: [{status: completed, items: [{}, {text: Unwatched.}]}]}
