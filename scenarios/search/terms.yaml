about: A search term is literal text of any length or script, and a long message is cut around the match.
model:
  - say: "One two three four five six seven eight nine ten eleven twelve\n\nneedle, and then the haystack goes on and on and on for a good deal longer than anyone would care to read in a list."
steps:
  - thread
  - turn: 'ÉCOLE 日本語 say "hi" 100%'
  - {call: thread/search, params: {searchTerm: école}, expect: {data: [{}]}}
  - {call: thread/search, params: {searchTerm: 日本}, expect: {data: [{}]}}
  - {call: thread/search, params: {searchTerm: "%"}, expect: {data: [{}]}}
  - {call: thread/search, params: {searchTerm: 'say "hi'}, expect: {data: [{}]}}
  - {call: thread/search, params: {searchTerm: needle}, expect: {data: [{}]}}
  - {call: thread/search, params: {searchTerm: 'one" OR "two'}, expect: {data: []}}
  - {call: thread/search, params: {searchTerm: "need*"}, expect: {data: []}}
  - {call: thread/search, params: {searchTerm: "nee\0dle"}, expect: {data: []}}
  - {call: thread/search, params: {searchTerm: One two three four five six seven eight zero}, expect: {data: []}}
  - {call: thread/search, params: {searchTerm: " "}, error: {code: -32600}}
