about: Sections are created, changed and deleted. The built-in one stays as it is.
steps:
  - {call: threadSection/create, params: {name: " Work ", appearance: {color: red}}, save: {work: /section/id}}
  - {call: threadSection/update, params: {sectionId: $work, name: Play}, expect: {section: {appearance: {color: red}}}}
  - {call: threadSection/update, params: {sectionId: $work, name: Play, appearance: null}}
  - restart
  - {call: threadSection/list, params: {limit: 1}, expect: {data: [{id: 01984de2-8f74-7c91-a3b2-5c5e937cf318, name: Pinned}]}, save: {next: /nextCursor}}
  - {call: threadSection/list, params: {cursor: $next}, expect: {data: [{name: Play, appearance: null}]}}
  - {call: threadSection/delete, params: {sectionId: $work}}
  - {call: threadSection/delete, params: {sectionId: $work}, error: {code: -32602}}
  - {call: threadSection/delete, params: {sectionId: 01984de2-8f74-7c91-a3b2-5c5e937cf318}, error: {code: -32602}}
  - {call: threadSection/update, params: {sectionId: 01984de2-8f74-7c91-a3b2-5c5e937cf318, name: Mine}, error: {code: -32602}}
  - {call: threadSection/create, params: {name: " "}, error: {code: -32602}}
  - {call: threadSection/create, params: {name: A, appearance: {icon: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx}}, error: {code: -32602}}
