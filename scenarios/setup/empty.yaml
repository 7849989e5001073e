about: Where a fresh Codex has nothing, so has the adapter.
steps:
  - {call: memory/status, params: {}, expect: {v2ConsolidatedThreads: 0}}
  - {call: externalAgentConfig/detect, params: {}, expect: {items: []}}
  - {call: externalAgentConfig/import/readHistories, expect: {data: []}}
  - {call: mcpServer/event/stream/stop, params: {subscriptionId: a}}
  - {call: mcpServerStatus/list, params: {}, expect: {data: []}}
  - thread
  - {call: thread/memory/read, params: {threadId: $thread}, expect: {summary: null}}
