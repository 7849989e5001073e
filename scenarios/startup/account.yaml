about: A client learns that no OpenAI login is needed.
steps:
  - call: account/read
    params: {}
    expect: {account: null, requiresOpenaiAuth: false}
  - call: getAuthStatus
    params: {}
    expect: {requiresOpenaiAuth: false}
  - call: configRequirements/read
    expect: {requirements: null}
