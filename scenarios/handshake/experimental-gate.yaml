about: Experimental methods and fields need the capability.
steps:
  - connect: main
    capabilities: {}
  - call: collaborationMode/list
    params: {}
    error: {code: -32600, message: collaborationMode/list requires experimentalApi capability}
  - call: thread/start
    params: {historyMode: paginated}
    error: {code: -32600, message: thread/start.historyMode requires experimentalApi capability}
  - call: thread/start
    params: {approvalPolicy: {granular: {sandbox_approval: true, rules: true, mcp_elicitations: true}}}
    error: {code: -32600}
