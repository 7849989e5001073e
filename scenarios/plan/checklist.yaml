about: The model's checklist is sent whole on each change, and is no item.
model:
  - checklist: [{step: Sand, status: in_progress}, {step: Paint, status: pending}]
  - checklist: [{step: Sand, status: completed}, {step: Paint, status: in_progress}]
  - say: Sanded.
steps:
  - thread
  - {turn: Work, until: turn/plan/updated, expect: {plan: [{step: Sand, status: inProgress}, {status: pending}]}}
  - await: turn/completed
