about: Injected items and additional context reach the model, and are not shown in the chat.
model:
  - say: Noted.
steps:
  - thread
  - {call: thread/inject_items, params: {threadId: $thread, items: []}, error: {code: -32600}}
  - {call: thread/inject_items, params: {threadId: $thread, items: [7]}, error: {code: -32600}}
  - call: thread/inject_items
    params: {threadId: $thread, items: [{type: message, role: user, content: [{type: input_text, text: The sky is green.}]}]}
  - turn: What colour?
    params: {additionalContext: {tab: {kind: untrusted, value: A page about grass.}}}
  - model_got: {has: [The sky is green., A page about grass., What colour?]}
  - {call: thread/turns/list, params: {threadId: $thread, itemsView: full}, expect: {data: [{items: [{}, {}]}]}}
