about: A client's summary thread is a fork that knows the chat, has no tools, and leaves nothing behind.
adapter_only: It looks at Claude Code's transcripts.
model:
  - say: Answer one.
  - json: {summary: Short}
steps:
  - thread
  - turn: Question one
  - call: thread/fork
    params: {threadId: $thread, ephemeral: true, excludeTurns: true, threadSource: thread_summary}
    then: [thread/started]
  - {turn: Sum it up, params: {outputSchema: {type: object, properties: {summary: {type: string}}}}}
  - model_got: {has: [Answer one., Sum it up], tools: {Bash: false}}
  - restart
  - shell: test "$(ls "$HOME"/.claude/projects/*/*.jsonl | wc -l)" = 1
