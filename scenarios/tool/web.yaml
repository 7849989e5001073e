about: A search shows as one. With the network off a fetch asks, and one that fails says why.
adapter_only: Codex's searches run at OpenAI.
model:
  - {tool: WebSearch, input: {query: sheep breeds}}
  - say: Merino is one.
  - {tool: WebFetch, input: {url: "http://localhost/merino", prompt: Sum it up}}
  - say: Merino.
steps:
  - thread
  - {turn: Search, until: item/completed}
  - {await: item/completed, expect: {item: {type: webSearch, query: sheep breeds}}}
  - answer: accept
  - {await: item/completed, expect: {item: {status: failed}}}
  - await: turn/completed
