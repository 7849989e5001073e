about: >-
  After a restart the desktop App reads a chat, resumes it with its newest turn, pages back, and goes on.
  Reconstructed from reports of the App, not recorded.
model:
  - - think: Counting.
    - say: One.
  - say: Two.
  - say: Three.
steps:
  - connect: app
    client: codex_desktop
    capabilities: &app
      experimentalApi: true
      optOutNotificationMethods:
        [turn/diff/updated, warning, thread/compacted, thread/closed, project/changed, thread/project/updated,
         command/exec/outputDelta]
  - thread: {historyMode: paginated}
  - turn: First
  - turn: Second
  - restart
  - connect: app
    client: codex_desktop
    capabilities: *app
  - call: thread/read
    params: {threadId: $thread, includeTurns: false}
    expect: {thread: {preview: First, status: {type: notLoaded}, turns: []}}
  - call: thread/resume
    params: {threadId: $thread, excludeTurns: true, initialTurnsPage: {limit: 1, sortDirection: desc, itemsView: summary}}
    expect:
      approvalsReviewer: user
      collaborationMode: {mode: default}
      thread: {turns: []}
      initialTurnsPage: {data: [{items: [{type: userMessage}, {text: Two.}]}]}
    save: {older: /initialTurnsPage/nextCursor}
    then: [thread/goal/cleared]
  - call: thread/turns/list
    params: {threadId: $thread, cursor: $older, sortDirection: desc, itemsView: summary}
    expect: {data: [{items: [{type: userMessage}, {text: One.}]}], nextCursor: null}
  - turn: Third
  - model_got: {has: [First, One., Second, Two., Third]}
