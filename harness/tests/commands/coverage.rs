use predicates::prelude::*;
use predicates::str::contains;
use serde_json::json;

use crate::project::Project;
use crate::{TURN, json_output};

const ERRORS: &str = "\
about: Requests that fail.
steps:
  - call: thread/read
    params: {}
    error: {}
  - call: turn/start
    params: {}
    error: {}
  - call: no/such/method
    error: {}
";
const APPROVAL: &str = "\
about: An approval.
model:
  - run: touch made.txt
  - say: Done.
steps:
  - thread: {approvalPolicy: untrusted}
  - turn: Make a file
    until: item/commandExecution/requestApproval
  - answer: accept
  - await: turn/completed
";

fn project() -> Project {
    Project::new(&[("approval", APPROVAL), ("errors", ERRORS), ("turn", TURN)])
}

#[test]
fn it_counts_what_the_scenarios_cause() {
    let coverage = json_output(project().conform(&["coverage", "--json", "--codex", "0.177.4"]).assert().success());
    let methods = &coverage[0]["client_methods"];
    assert_eq!(methods["exercised"], json!({ "thread/start": 2, "turn/start": 2 }));
    assert_eq!(methods["only_errors"], json!({ "thread/read": 1 }));
    assert_eq!(methods["outside_schema"], json!(["no/such/method"]));
    assert_eq!(methods["total"], 194);
    assert_eq!(methods["not_exercised"].as_array().unwrap().len(), 191);
    assert_eq!(coverage[0]["server_requests"]["exercised"], json!({ "item/commandExecution/requestApproval": 1 }));
    assert_eq!(coverage[0]["notifications"]["exercised"]["turn/completed"], 2);
    let items = json!({ "agentMessage": 2, "commandExecution": 1, "userMessage": 2 });
    assert_eq!(coverage[0]["item_types"]["exercised"], items);
}

#[test]
fn the_text_names_what_is_left_out() {
    let run = project().conform(&["coverage", "errors", "--codex", "0.177.4"]).assert().success();
    run.stdout(contains(
        "mock: 1 scenarios, 0 failed\n  client methods     0 of 194 with a result, 2 only with an error\n",
    ))
    .stdout(contains("item types not exercised:\n    agentMessage, "));
}

#[test]
fn a_failed_scenario_fails_it() {
    let run = project().conform(&["coverage", "turn", "--command", "true"]).assert();
    run.code(1).stdout(contains("1 scenarios, 1 failed").and(contains("scenarios/turn.yaml:5 [mock] step")));
}
