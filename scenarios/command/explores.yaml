about: Commands that only read, list or search say so, and a search that finds nothing has its real exit code.
files: {farm/flock.txt: "sheep\n"}
model:
  - run: cat farm/flock.txt
  - run: ls farm
  - run: grep goat farm/flock.txt
  - say: No goats.
steps:
  - thread: {approvalPolicy: never, sandbox: danger-full-access}
  - {turn: Look around, until: turn/started}
  - {await: item/completed, where: {item: {commandActions: [{type: read, name: flock.txt}]}}}
  - {await: item/completed, where: {item: {commandActions: [{type: listFiles}]}}}
  - {await: item/completed, where: {item: {commandActions: [{type: search, query: goat}]}}, expect: {item: {exitCode: 1}}}
  - await: turn/completed
