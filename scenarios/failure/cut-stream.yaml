about: Text from a stream that broke off is no part of the answer or of the history.
codex_breaks:
  items-closed: The cut message never completes.
retries: 1
model:
  - {say: [Half, " an answer."], cut: true}
  - say: Whole answer.
steps:
  - thread
  - turn: Hi
    until: item/agentMessage/delta
  - release
  - await: turn/completed
  - call: thread/turns/list
    params: {threadId: $thread, itemsView: full}
    expect: {data: [{items: [{type: userMessage}, {text: Whole answer.}]}]}
