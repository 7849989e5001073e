about: Quotes, line breaks, shell syntax and other scripts stay text in both directions.
model:
  - say: ["日本語 🦀\n", "\"q\" \\ \u2028 end"]
steps:
  - thread
  - turn: "--help $(touch owned) `id` 'x'\r\n\u2028 ünï 🦀"
    expect: {turn: {items: [{text: "日本語 🦀\n\"q\" \\ \u2028 end"}]}}
  - model_got: {has: ["--help $(touch owned) `id` 'x'"]}
  - file: owned
