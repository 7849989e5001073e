about: Loaded threads are listed oldest first, in pages.
steps:
  - thread: {}
    save: {first: /thread/id}
  - thread
  - call: thread/loaded/list
    params: {limit: 1}
    expect: {data: [$first]}
    save: {next: /nextCursor}
  - {call: thread/loaded/list, params: {cursor: $next}, expect: {data: [$thread], nextCursor: null}}
