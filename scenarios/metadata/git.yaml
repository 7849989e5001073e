about: A thread records its checkout without credentials, and a client can correct it.
files:
  .git/HEAD: "ref: refs/heads/trunk\n"
  .git/config: "[remote \"origin\"]\nurl = https://me:secret@example.com/zoo.git\n"
  .git/objects/keep: ""
  .git/refs/heads/trunk: "1111111111111111111111111111111111111111\n"
model:
  - say: One.
steps:
  - thread
  - turn: First
  - call: thread/read
    params: {threadId: $thread}
    expect: {thread: {gitInfo: {branch: trunk, originUrl: "https://example.com/zoo.git"}}}
  - {call: getConversationSummary, params: {conversationId: $thread}, expect: {summary: {preview: First}}}
  - {call: thread/metadata/update, params: {threadId: $thread, gitInfo: {branch: " topic ", sha: null}, daybreakEnabled: true}}
  - restart
  - {call: thread/read, params: {threadId: $thread}, expect: {thread: {gitInfo: {branch: topic, sha: null}}}}
  - {call: thread/metadata/update, params: {threadId: $thread, gitInfo: {branch: ""}}, error: {code: -32600}}
  - {call: thread/metadata/update, params: {threadId: $thread, gitInfo: {}}, error: {code: -32600}}
  - {call: thread/metadata/update, params: {threadId: $thread}, error: {code: -32600}}
