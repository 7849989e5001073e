about: A page of turns has no items, the first and last message, or all items.
model:
  - - say: Looking.
    - run: echo seen
  - say: Done.
steps:
  - thread: {sandbox: danger-full-access}
  - turn: Look
  - {call: thread/turns/list, params: {threadId: $thread, itemsView: notLoaded}, expect: {data: [{items: []}]}}
  - call: thread/turns/list
    params: {threadId: $thread, itemsView: summary}
    expect: {data: [{items: [{type: userMessage}, {text: Done.}]}]}
  - call: thread/turns/list
    params: {threadId: $thread, itemsView: full}
    expect: {data: [{items: [{}, {text: Looking.}, {aggregatedOutput: "seen\n"}, {text: Done.}]}]}
