about: In Plan mode the model asks a question and proposes a plan, and back in Default mode it carries it out.
model:
  - {ask: Which colour?, options: [Red, Blue]}
  - plan: "1. Paint it.\n"
  - [only: claude, say: That is the plan.]
  - {write: wall.txt, content: "painted\n"}
  - say: Painted.
steps:
  - thread: {sandbox: workspace-write}
  - turn: Plan it
    params: {collaborationMode: {mode: plan, settings: {model: $model}}}
    until: item/tool/requestUserInput
  - answer: {answers: {question: {answers: [Teal]}}}
  - {await: item/completed, where: {item: {type: plan}}, expect: {item: {text: "1. Paint it.\n"}}}
  - {await: turn/completed, expect: {turn: {status: completed}}}
  - model_got: {has: [Teal]}
  - {turn: Do it, params: {collaborationMode: {mode: default, settings: {model: $model}}}}
  - {file: wall.txt, is: "painted\n"}
