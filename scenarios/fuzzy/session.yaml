about: A session answers each query with its matches, until it is stopped.
files: {alpha.txt: "", beta.txt: ""}
steps:
  - racing: [fuzzyFileSearch/sessionUpdated, fuzzyFileSearch/sessionCompleted]
  - {call: fuzzyFileSearch/sessionStart, params: {sessionId: s, roots: [$workspace]}}
  - await: fuzzyFileSearch/sessionCompleted
  - {call: fuzzyFileSearch/sessionUpdate, params: {sessionId: s, query: t}}
  - {await: fuzzyFileSearch/sessionUpdated, where: {query: t, files: [{}, {}]}}
  - {call: fuzzyFileSearch/sessionUpdate, params: {sessionId: s, query: alp}}
  - {await: fuzzyFileSearch/sessionUpdated, where: {query: alp, files: [{path: alpha.txt}]}}
  - await: fuzzyFileSearch/sessionCompleted
  - {call: fuzzyFileSearch/sessionStop, params: {sessionId: s}}
  - {call: fuzzyFileSearch/sessionUpdate, params: {sessionId: s, query: b}, error: {code: -32600}}
  - {call: fuzzyFileSearch/sessionStop, params: {sessionId: s}}
  - {call: fuzzyFileSearch/sessionStart, params: {sessionId: "", roots: [$workspace]}, error: {code: -32600}}
  - {call: fuzzyFileSearch/sessionStart, params: {sessionId: s, roots: []}, error: {code: -32603}}
