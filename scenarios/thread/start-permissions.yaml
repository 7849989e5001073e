about: A thread takes a sandbox mode or a permission profile, but not both.
steps:
  - thread: {sandbox: read-only}
  - thread: {permissions: ":danger-full-access"}
  - call: thread/start
    params: {sandbox: read-only, permissions: ":workspace"}
    error: {code: -32600}
  - call: thread/start
    params: {permissions: ":everything"}
    error: {code: -32600}
