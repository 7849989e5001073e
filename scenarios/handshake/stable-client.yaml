about: A client without the experimental capability holds a chat, and gets no experimental notification.
model:
  - say: Hello.
steps:
  - connect: main
    capabilities: {}
  - thread
  - turn: Hi
    params: {effort: low}
