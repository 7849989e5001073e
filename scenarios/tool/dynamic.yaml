about: The model calls the client's own tools, and gets their answers and failures.
codex_breaks:
  approvals-resolved: A call of a tool is never resolved.
env: {CLAUDE_CODEX_DYNAMIC_TOOLS: "1"}
model:
  - {tool: lookup, server: dynamic_tools, input: {word: cat}}
  - {tool: open, server: app, namespace: app, input: {}}
  - say: Done.
steps:
  - thread:
      dynamicTools:
        - {type: function, name: lookup, description: Looks up., inputSchema: {type: object, properties: {word: {type: string}}}}
        - type: namespace
          name: app
          description: The app.
          tools: [{type: function, name: open, description: Opens., inputSchema: {type: object, properties: {}}}]
  - {turn: Use them, until: item/tool/call, expect: {tool: lookup, arguments: {word: cat}}}
  - answer: {success: true, contentItems: [{type: inputText, text: A small animal.}]}
  - {await: item/tool/call, expect: {namespace: app, tool: open}}
  - answer: {success: false, contentItems: [{type: inputText, text: It is locked.}]}
  - await: turn/completed
  - model_got: {has: [A small animal., It is locked.]}
