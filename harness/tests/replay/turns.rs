use codex_conform::scenario::parse_yaml;
use predicates::str::contains;
use serde_json::{Value, json};

use crate::project::Project;
use crate::session::Session;

fn script(yaml: &str) -> Value {
    parse_yaml::<Value>(yaml).unwrap()["model"].take()
}

#[test]
fn turns_that_overlapped_are_played_one_after_the_other() {
    let mut session = Session::new(json!({}));
    session.turn("Chat").start_thread("b", json!({ "ephemeral": true }));
    session.turn_with(json!({ "input": [{ "type": "text", "text": "Title" }], "outputSchema": { "type": "object" } }));
    session.say(r#"{"title": "Hi"}"#).complete().thread = "a";
    session.say("Hello.").complete();
    assert_eq!(script(&session.passes_on("mock")), json!([[{ "say": ["Hello."] }], [{ "json": { "title": "Hi" } }]]));
}

#[test]
fn a_turn_that_the_recording_cuts_short_is_interrupted() {
    let mut session = Session::new(json!({}));
    session.turn("Chat").notify("item/started", json!({ "item": { "type": "agentMessage", "id": "m", "text": "" } }));
    session.notify("item/agentMessage/delta", json!({ "itemId": "m", "delta": "Half" }));
    let yaml = session.passes_on("mock");
    assert_eq!(script(&yaml), json!([[{ "say": ["Half"], "hold": true }]]));
    assert!(yaml.contains("status: interrupted"));
}

#[test]
fn a_failure_becomes_the_status_that_causes_it() {
    let mut session = Session::new(json!({}));
    session.turn("Chat").end_turn(json!({ "status": "failed", "error": { "codexErrorInfo": "serverOverloaded" } }));
    assert_eq!(script(&session.passes_on("mock")), json!([[{ "fail": 529 }]]));
}

#[test]
fn a_change_of_two_files_is_two_calls_with_the_same_answer() {
    let changes = json!([
        { "path": "/workspace/src/new.rs", "kind": { "type": "add" }, "diff": "new\n" },
        { "path": "/workspace/old.rs", "kind": { "type": "update" }, "diff": "@@ -1,2 +1,2 @@\n same\n-one\n+two\n" },
    ]);
    let mut session = Session::new(json!({ "approvalPolicy": "untrusted" }));
    session.turn("Edit").item(json!({ "type": "fileChange", "changes": changes }), Some("accept".into()));
    let yaml = session.say("Done.").complete().passes_on("mock");
    let expected = json!([
        [{ "write": "change1-new.rs", "content": "new\n" }],
        [{ "edit": "change2-old.rs", "old": "same\none\n", "new": "same\ntwo\n" }],
        [{ "say": ["Done."] }],
    ]);
    assert_eq!(script(&yaml), expected);
    assert_eq!(yaml.matches("decision: accept").count(), 2);
}

#[test]
fn a_call_that_the_server_refused_by_itself_is_left_out() {
    let mut session = Session::new(json!({ "approvalPolicy": "never", "sandbox": "read-only" }));
    session.turn("Run").item(json!({ "type": "commandExecution", "status": "declined" }), None).say("No.").complete();
    let yaml = session.passes_on("mock");
    assert_eq!(script(&yaml), json!([[{ "say": ["No."] }]]));
    assert!(yaml.contains("# Left out: tool calls that the server refused"));
}

#[test]
fn a_target_that_answers_otherwise_fails_unless_the_method_is_skipped() {
    let project = Project::new(&[]);
    let mut session = Session::new(json!({}));
    session.call("thread/unarchive", json!({ "threadId": "a" }), json!({}));
    session.replay(&project).assert().code(1).stdout(contains("expected a reply with `result`"));
    let skipping = session.replay(&project).args(["--skip", "thread/unarchive"]).assert();
    skipping.success().stderr("session.jsonl:5: left out: thread/unarchive, as it was skipped\n");
}
