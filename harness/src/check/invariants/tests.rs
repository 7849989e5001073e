//! The two exceptions, which must not reach further than they say.

use serde_json::{Value, json};

use super::check_invariants;
use crate::traffic::{self, Direction, Entry};

const HEARTBEAT: &str = "\n\n<heartbeat><decision>DONT_NOTIFY</decision><message>Busy.</message></heartbeat>";

/// What is wrong with a turn that has these events in it and after it.
fn failures(client: &str, within: &[Value], after: &[Value]) -> String {
    let hello = json!({ "id": 1, "method": "initialize", "params": { "clientInfo": { "name": client } } });
    let turn = |method| [json!({ "method": method, "params": { "threadId": "t", "turn": { "id": "u" } } })];
    let sent = [&[json!({ "id": 1, "result": {} })], &turn("turn/started")[..], within, &turn("turn/completed"), after];
    let entries =
        [(Direction::In, hello)].into_iter().chain(sent.concat().into_iter().map(|msg| (Direction::Out, msg)));
    let entries: Vec<_> =
        entries.map(|(dir, msg)| Entry { conn: 1, dir, msg, line: 1, hidden: false, shown_at: None }).collect();
    check_invariants(&traffic::messages(&entries), true).into_iter().map(|failure| failure.message + "\n").collect()
}

fn event(method: &str, mut item: Value) -> Value {
    item["id"] = "i".into();
    json!({ "method": format!("item/{method}"), "params": { "threadId": "t", "turnId": "u", "item": item, "delta": "Hi" } })
}

#[test]
fn only_a_command_with_a_process_may_outlive_its_turn() {
    let started = [event("started", json!({ "processId": "1" }))];
    let [output, end, approval] = ["commandExecution/outputDelta", "completed", "commandExecution/requestApproval"]
        .map(|name| event(name, json!({})));
    let after = |events: &[Value]| failures("any", &started, events);
    assert_eq!(after(&[output.clone(), end.clone()]), "");
    assert!(after(&[]).contains("never completed"));
    assert!(after(&[end.clone(), output]).contains("outside its turn"));
    assert!(after(&[approval, end.clone()]).contains("outside its turn"));
    assert!(after(&[event("completed", json!({ "status": "inProgress" }))]).contains("status inProgress"));
    assert!(failures("any", &[event("started", json!({}))], &[end]).contains("was open when its turn ended"));
}

#[test]
fn only_the_app_may_get_a_heartbeat_after_the_deltas() {
    let completing = |client, text: String| {
        let events = ["started", "agentMessage/delta", "completed"].map(|name| event(name, json!({ "text": text })));
        failures(client, &events, &[])
    };
    assert_eq!(completing("codex_desktop", format!("Hi{HEARTBEAT}")), "");
    assert!(completing("codex-tui", format!("Hi{HEARTBEAT}")).contains("but completed as"));
    assert!(completing("codex_desktop", format!("Hi there{HEARTBEAT}")).contains("but completed as"));
    assert!(completing("codex_desktop", format!("Hi{HEARTBEAT} more")).contains("but completed as"));
}
