about: A bridge's conversation stays one chat's, on another server and after a restart, until the bridge itself restarts.
only_on: agentapi
model:
  - {say: [The secret, " is kept."], hold: true}
  - say: Still here.
  - say: Yours now.
  - say: Mine again.
steps:
  - thread: {sandbox: danger-full-access}
    save: {first: /thread/id}
  - turn: Keep the walrus secret
    until: item/agentMessage/delta
  - {connect: other, server: second}
  - thread: {sandbox: danger-full-access}
    save: {second: /thread/id}
  - turn: While it runs
    expect: {turn: {status: failed}}
  - use: main
  - release
  - await: turn/completed
  - restart: stop
  - call: thread/resume
    params: {threadId: $second, excludeTurns: true}
  - turn: After a restart
    expect: {turn: {status: failed}}
  - call: thread/resume
    params: {threadId: $first, excludeTurns: true}
  - turn: Again
    expect: {turn: {items: [{text: Still here.}]}}
  - shell: touch $scratch/restart-bridge
  - call: thread/resume
    params: {threadId: $second, excludeTurns: true}
  - turn: On a fresh bridge
    expect: {turn: {items: [{text: Yours now.}]}}
  - model_got: {lacks: [walrus]}
  - call: thread/resume
    params: {threadId: $first, excludeTurns: true}
  - turn: And me?
    expect: {turn: {status: failed}}
  - shell: touch $scratch/restart-bridge
  - turn: And now?
    expect: {turn: {items: [{text: Mine again.}]}}
