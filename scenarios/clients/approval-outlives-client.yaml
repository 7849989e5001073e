about: A turn and its approval outlive a disconnect, and come back on resume.
model:
  - run: echo made > made.txt
  - say: Done.
steps:
  - thread: {approvalPolicy: untrusted, sandbox: danger-full-access}
  - turn: Make a file
    until: item/commandExecution/requestApproval
  - disconnect: main
  - connect: again
  - call: thread/resume
    params: {threadId: $thread}
    expect: {thread: {status: {activeFlags: [waitingOnApproval]}, turns: [{status: inProgress}]}}
  - answer: accept
  - await: turn/completed
  - file: made.txt
    is: "made\n"
