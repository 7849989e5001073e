about: An "always allow" is saved as a rule, which holds after a restart.
model:
  - run: touch a.txt
  - say: Done.
  - run: touch a.txt b.txt
  - say: Done again.
steps:
  - thread: {approvalPolicy: untrusted, sandbox: danger-full-access}
  - turn: Touch it
    until: item/commandExecution/requestApproval
    expect: {proposedExecpolicyAmendment: [touch, a.txt]}
  - answer: {decision: {acceptWithExecpolicyAmendment: {execpolicy_amendment: [touch, a.txt]}}}
  - await: turn/completed
  - file: $home/.codex/rules/default.rules
    is: "prefix_rule(pattern=[\"touch\", \"a.txt\"], decision=\"allow\")\n"
  - restart
  - thread: {approvalPolicy: untrusted, sandbox: danger-full-access}
  - turn: Touch both
  - {file: b.txt, is: ""}
