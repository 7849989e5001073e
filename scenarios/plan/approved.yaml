about: An approved plan becomes the prompt that starts the work.
steps:
  - thread
  - {call: thread/prepareApprovedPlan, params: {threadId: $thread, markdown: "1. Paint it."}}
