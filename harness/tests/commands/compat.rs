use std::os::unix::fs::PermissionsExt;

use codex_conform::check::Schema;
use codex_conform::stack::programs::{self, CODEX_VERSION};
use predicates::str::contains;
use serde_json::{Value, json};

use crate::project::Project;
use crate::{PING, TURN, json_output, stdout};

#[test]
fn the_vendored_schemas() {
    let run = Project::new(&[("ping", PING)]).conform(&["compat", "0.163.0", "0.177.4", "--schema-only"]).assert();
    insta::assert_snapshot!(stdout(run.code(1)));
}

/// Writes a script that gives this schema and is otherwise the adapter, with `sed` on its output.
fn release(project: &Project, name: &str, schema: &Value, sed: &str) {
    project.write(&format!("{name}.json"), &schema.to_string());
    let adapter = programs::ours("claude-codex").unwrap();
    let script = format!(
        r#"#!/bin/sh
[ "$2" = generate-json-schema ] && exec cp "$0.json" "$5/codex_app_server_protocol.schemas.json"
{adapter:?} "$@" | while read -r line; do printf '%s\n' "$line" | sed '{sed}'; done
"#
    );
    project.write(name, &script);
    std::fs::set_permissions(project.path(name), PermissionsExt::from_mode(0o755)).unwrap();
}

#[test]
fn a_release_that_changes_nothing_passes() {
    let project = Project::new(&[("ping", PING)]);
    release(&project, "same", &Schema::of(CODEX_VERSION).unwrap().document, "");
    let run = project.conform(&["compat", "same", "same"]).assert().success();
    run.stdout(contains("SCHEMA: 0 breaking, 0 additive\n\nBEHAVIOUR: 0 changes in 1 scenarios, 0 broken\n"));
}

#[test]
fn changes_broken_scenarios_and_the_adapter_s_gaps_are_found() {
    let empty = format!("{PING}    expect: {{data: []}}\n");
    let project = Project::new(&[("a", PING), ("b", PING), ("empty", &empty)]);
    let [mut old, mut new] = [(); 2].map(|()| Schema::of(CODEX_VERSION).unwrap().document);
    let old_methods = old["definitions"]["ClientRequest"]["oneOf"].as_array_mut().unwrap();
    let added = ["model/list", "thread/read", "thread/realtime/listVoices"];
    old_methods.retain(|variant| !added.iter().any(|method| variant["properties"]["method"]["enum"][0] == *method));
    let new_methods = new["definitions"]["ClientRequest"]["oneOf"].as_array_mut().unwrap();
    new_methods.push(json!({ "properties": { "method": { "enum": ["brand/new"] } } }));
    new["definitions"]["v2"]["ThreadLoadedListResponse"]["properties"]["data"]["minItems"] = 1.into();
    release(&project, "old", &old, "");
    release(&project, "new", &new, r#"s/"data":\[\]/"data":["x"]/"#);

    let report =
        json_output(project.conform(&["compat", "old", "new", "--json", "--evidence", "kept"]).assert().code(1));
    let change = json!([{ "what": "thread/loaded/list.data is [] in old, [x] in new", "scenarios": ["a", "b"] }]);
    assert_eq!(report["behaviour"]["changes"], change);
    assert_eq!(report["behaviour"]["broken"], json!(["empty"]));
    assert_eq!(report["behaviour"]["failures_on_old"], json!([]));
    assert!(report["behaviour"]["failures_on_new"][0]["what"].as_str().unwrap().starts_with("step: expected"));
    assert!(project.read("kept/new/codex/empty/transcript.txt").contains("{data: [x]}"));

    let gaps = &report["adapter"];
    let standings =
        gaps["new_methods"].as_array().unwrap().iter().map(|probe| json!([probe["method"], probe["standing"]]));
    let expected = [["brand/new", "unknown"], [added[0], "answered"], [added[1], "answered"], [added[2], "refused"]];
    assert_eq!(standings.collect::<Value>(), json!(expected));
    assert_eq!(gaps["still_as_old"], change);
    assert!(
        gaps["failures"][0]["what"].as_str().unwrap().starts_with("schema: the reply to thread/loaded/list is invalid")
    );
}

#[test]
fn a_side_that_is_no_codex_exits_with_2() {
    let project = Project::new(&[("ping", PING)]);
    for (side, expected) in [("./absent", "neither a Codex version nor the path"), ("/bin/sh", "gave no schema")] {
        project.conform(&["compat", CODEX_VERSION, side, "--schema-only"]).assert().code(2).stderr(contains(expected));
    }
}

#[test]
#[ignore = "needs `codex-conform fetch`"]
fn two_real_releases() {
    let provider = "about: A method of the newer release.\nsteps:\n  - call: modelProvider/list\n    params: {}\n";
    let project = Project::new(&[("provider", provider), ("turn", TURN)]);
    let [old, new] = ["0.163.0", "0.177.4"].map(|version| programs::codex(version).unwrap().display().to_string());
    let report = json_output(project.conform(&["compat", &old, &new, "--json"]).assert().code(1));

    let vendored = project.conform(&["compat", "0.163.0", "0.177.4", "--schema-only", "--json"]).assert();
    assert_eq!(report["schema"], json_output(vendored)["schema"]);
    let behaviour = &report["behaviour"];
    assert_eq!(behaviour["failures_on_old"][0]["scenarios"], json!(["provider"]));
    assert_eq!((&behaviour["compared"], &behaviour["failures_on_new"]), (&json!(1), &json!([])));
    let change = json!({ "what": "thread.daybreakProgramPropagationEnrolled is nothing in old, false in new", "scenarios": ["turn"] });
    assert!(behaviour["changes"].as_array().unwrap().contains(&change), "{behaviour}");
    let probes = report["adapter"]["new_methods"].as_array().unwrap();
    assert_eq!(probes.len(), 22);
    assert!(probes.iter().all(|probe| probe["standing"] == "answered" || probe["standing"] == "refused"), "{probes:?}");
    assert_eq!(report["adapter"]["failures"], json!([]));
}
