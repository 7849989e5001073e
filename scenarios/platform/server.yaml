about: The server reports on itself and on its one environment.
steps:
  - {call: mock/experimentalMethod, params: {value: hi}, expect: {echoed: hi}}
  - {call: environment/status, params: {environmentId: local}, expect: {status: ready}}
  - {call: environment/status, params: {environmentId: far}, expect: {status: unknown}}
  - {call: environment/info, params: {environmentId: far}, error: {code: -32600}}
  - {call: environment/info, params: {environmentId: local}}
  - thread
  - {call: server/diagnostics, params: {}}
