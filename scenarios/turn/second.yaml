about: A second turn has the first in its context, and usage adds up.
model:
  - say: Noted.
  - say: A walrus.
steps:
  - thread
  - turn: Remember the walrus
  - turn: What was it?
    until: thread/tokenUsage/updated
    expect: {tokenUsage: {last: {totalTokens: 110}, total: {totalTokens: 220}}}
  - await: turn/completed
  - model_got: {has: [Remember the walrus, Noted., What was it?]}
