about: A client that unsubscribes can still start a turn, and then hears only of the thread's status.
model:
  - say: Unheard.
steps:
  - thread
  - {call: thread/unsubscribe, params: {threadId: $thread}, expect: {status: unsubscribed}}
  - {call: thread/unsubscribe, params: {threadId: $thread}, expect: {status: notSubscribed}}
  - turn: Hi
    until: thread/status/changed
  - await: thread/status/changed
    where: {status: {type: idle}}
