about: Questions about an OpenAI account get an answer with nothing in it.
adapter_only: Codex asks OpenAI's services, or fails without an account.
steps:
  - {call: account/rateLimits/read, expect: {rateLimits: {primary: null}}}
  - {call: account/usage/read, expect: {dailyUsageBuckets: null}}
  - {call: account/workspaceMessages/read, expect: {messages: []}}
  - {call: plugin/share/list, params: {}, expect: {data: []}}
  - {call: plugin/skill/read, params: {remoteMarketplaceName: a, remotePluginId: b, skillName: c}, expect: {contents: null}}
  - {call: remoteControl/disable, params: {}, expect: {status: disabled}}
  - {call: remoteControl/client/list, params: {environmentId: a}, expect: {data: []}}
  - {call: remoteControl/pairing/status, params: {pairingCode: a}, expect: {claimed: false}}
  - {call: thread/realtime/list, params: {threadId: 00000000-0000-4000-8000-000000000000}, expect: {data: []}}
  - {call: windowsSandbox/setupStart, params: {mode: unelevated}, expect: {started: false}}
