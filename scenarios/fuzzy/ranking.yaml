about: Whole names rank first, then matches within a file's name, then matches along a path.
files: {main: "", src/main.rs: "", src/main/z: "", src/m_a_i_n: "", vendor/lib/main/y: "", docs/Éa.md: ""}
steps:
  - call: fuzzyFileSearch
    params: {query: MAIN, roots: [$workspace]}
    expect:
      files:
        - path: main
        - path: src/main
        - path: src/main.rs
        - path: src/m_a_i_n
        - path: src/main/z
        - path: vendor/lib/main # Only one folder is ranked by its name.
        - path: vendor/lib/main/y
  - {call: fuzzyFileSearch, params: {query: "rs ^src !z", roots: [$workspace]}}
  - {call: fuzzyFileSearch, params: {query: ea.md, roots: [$workspace], cancellationToken: t}}
  - {call: fuzzyFileSearch, params: {query: z, roots: [$workspace, $workspace/src, $workspace/missing]}}
  - {call: fuzzyFileSearch, params: {query: "", roots: [$workspace]}, expect: {files: []}}
  - {call: fuzzyFileSearch, params: {query: main, roots: []}, expect: {files: []}}
