about: Commands that outlive their turn are listed, and can be ended one by one or all at once.
model:
  - {run: echo $$ > one.pid; exec sleep 600, background: true}
  - {run: echo $$ > two.pid; exec sleep 600, background: true}
  - say: Both run.
steps:
  - thread: {sandbox: danger-full-access, approvalPolicy: never}
  - {turn: Start them, until: item/started}
  - {await: item/started, where: {item: {type: commandExecution}}, save: {one: /item/processId}}
  - await: turn/completed
  - await_file: one.pid
  - await_file: two.pid
  - racing: [item/completed]
  - {call: thread/backgroundTerminals/terminate, params: {threadId: $thread, processId: "99"}, expect: {terminated: false}}
  - {call: thread/backgroundTerminals/terminate, params: {threadId: $thread, processId: $one}, expect: {terminated: true}, then: [item/completed]}
  - await_exit: one.pid
  - {call: thread/backgroundTerminals/list, params: {threadId: $thread}, expect: {data: [{}]}}
  - {call: thread/backgroundTerminals/clean, params: {threadId: $thread}, then: [item/completed]}
  - await_exit: two.pid
  - {call: thread/backgroundTerminals/list, params: {threadId: $thread}, expect: {data: []}}
