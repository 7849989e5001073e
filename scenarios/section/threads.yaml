about: Threads are ordered within a section, even unused ones, and outlive it.
model:
  - say: One.
steps:
  - {call: threadSection/create, params: {name: Work}, save: {work: /section/id}}
  - {thread: {threadSource: user}, save: {used: /thread/id}}
  - turn: First
  - thread
  - {call: thread/section/move, params: {threadId: $used, sectionId: $work}, then: [thread/section/changed]}
  - call: thread/section/move
    params: {threadId: $thread, sectionId: $work, beforeThreadId: $used}
    then: [thread/section/changed]
  - call: thread/list
    params: {sectionId: $work, sortKey: section_position}
    expect: {data: [{id: $thread}, {id: $used, section: {name: Work}}]}
  - {call: thread/list, params: {sectionId: $work}, expect: {data: [{id: $thread}, {id: $used}]}}
  - {call: thread/list, params: {sectionId: null}, expect: {data: []}}
  - {call: threadSection/delete, params: {sectionId: $work}}
  - {call: thread/list, params: {sectionId: null, useStateDbOnly: true}, expect: {data: [{id: $used, section: null}]}}
