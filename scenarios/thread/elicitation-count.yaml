about: A thread counts the questions that a client is asking on its own, and never below zero.
steps:
  - thread
  - {call: thread/increment_elicitation, params: {threadId: $thread}, expect: {count: 1, paused: true}}
  - {call: thread/decrement_elicitation, params: {threadId: $thread}, expect: {count: 0, paused: false}}
  - {call: thread/decrement_elicitation, params: {threadId: $thread}, error: {code: -32600}}
