about: The collaboration modes and the built-in permission profiles are listed, the latter in pages.
steps:
  - call: collaborationMode/list
    params: {}
    expect: {data: [{mode: plan}, {mode: default}]}
  - call: permissionProfile/list
    params: {limit: 2}
    expect: {data: [{id: ":read-only"}, {id: ":workspace"}]}
    save: {next: /nextCursor}
  - call: permissionProfile/list
    params: {cursor: $next}
    expect: {data: [{id: ":danger-full-access"}], nextCursor: null}
