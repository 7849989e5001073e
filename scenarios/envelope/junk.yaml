about: What is not a request gets no reply, and the connection stays usable.
steps:
  - send: not json
  - send: ""
  - send: '[{"id":90,"method":"thread/loaded/list","params":{}}]'
  - send: {id: 91}
  - send: {id: null, method: thread/loaded/list, params: {}}
  - send: {id: 1.5, method: thread/loaded/list, params: {}}
  - send: {method: no/such/notification}
  - send: {id: 92, result: {}}
  - call: thread/loaded/list
    params: {}
