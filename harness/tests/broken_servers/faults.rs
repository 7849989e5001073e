//! The faults, and what the harness must say about each.

use codex_conform::check::Check::{self, Golden, Invariant, Schema, Step};
use codex_conform::check::Invariant::*;
use serde_json::{Value, json};

pub const SCENARIO: &str = "\
about: A turn with a streamed message and an approval.
model:
  - - say: [Making, ' it.']
    - run: echo made > made.txt
  - say: Done.
steps:
  - connect: main
    capabilities: {experimentalApi: true, optOutNotificationMethods: [warning]}
  - thread: {approvalPolicy: untrusted}
  - turn: Make a file
    until: item/commandExecution/requestApproval
  - answer: accept
  - await: turn/completed
  - send: {id: unawaited, method: no/such/method}
";

pub struct Fault {
    pub name: &'static str,
    /// A pattern for the messages that are tampered with.
    pub when: fn() -> Value,
    /// What is sent in place of each.
    pub then: fn(Value) -> Vec<Value>,
    pub check: Check,
    /// Part of the scenario's line that is blamed.
    pub step: &'static str,
    /// A regular expression for the message.
    pub says: &'static str,
}

const CONNECT: &str = "- connect";
const THREAD: &str = "- thread";
const TURN: &str = "- turn";
const AWAIT: &str = "- await";
const LAST: &str = "- send";

#[rustfmt::skip]
pub static FAULTS: &[Fault] = &[
    Fault { name: "wrong_type", check: Schema, step: THREAD,
        when: || method("thread/started"), then: |m| vec![with(m, "/params/thread/createdAt", "today")],
        says: r#"thread/started is invalid at params/thread/createdAt: "today" is not of type "integer""# },
    Fault { name: "wrong_type_in_a_variant", check: Schema, step: AWAIT,
        when: || item("item/completed", "commandExecution"), then: |m| vec![with(m, "/params/item/exitCode", "0")],
        says: r#"item/completed is invalid at params/item/exitCode: "0" is not of type"# },
    Fault { name: "result_of_another_method", check: Schema, step: CONNECT,
        when: initialized, then: |m| vec![with(m, "/result", json!({ "data": [] }))],
        says: r#"the reply to initialize is invalid at result: "userAgent" is a required property"# },
    Fault { name: "invalid_error", check: Schema, step: LAST,
        when: unawaited, then: |m| vec![with(m, "/error/code", "bad")],
        says: "the reply to no/such/method is invalid at error/code" },
    Fault { name: "invalid_server_request", check: Schema, step: TURN,
        when: || method("item/commandExecution/requestApproval"), then: |m| vec![with(m, "/params/command", 1)],
        says: "requestApproval is invalid at params/command" },
    Fault { name: "undeclared_key", check: Schema, step: THREAD,
        when: || method("thread/started"), then: |m| vec![with(m, "/params/thread/colour", "red")],
        says: r"thread/started has the undeclared key params\.thread\.colour" },
    Fault { name: "key_of_another_variant", check: Schema, step: TURN,
        when: || item("item/started", "userMessage"), then: |m| vec![with(m, "/params/item/exitCode", 0)],
        says: r"item/started has the undeclared key params\.item\.exitCode" },
    Fault { name: "undeclared_envelope_key", check: Schema, step: THREAD,
        when: || method("thread/started"), then: |m| vec![with(m, "/extra", 1)],
        says: "thread/started has the undeclared key extra" },
    Fault { name: "unknown_notification", check: Schema, step: TURN,
        when: || method("turn/started"), then: |m| vec![m, method("turn/wobbled")],
        says: "turn/wobbled is not in the schema" },
    Fault { name: "not_json_rpc", check: Schema, step: TURN,
        when: || method("turn/started"), then: |m| vec![m, json!(["log", "line"])],
        says: "the server sent something that is not JSON-RPC" },

    Fault { name: "second_reply", check: Invariant(OneReply), step: CONNECT,
        when: initialized, then: twice,
        says: "answers no open request" },
    Fault { name: "result_without_an_id", check: Invariant(OneReply), step: TURN,
        when: || method("turn/started"), then: |m| vec![m, json!({ "result": {} })],
        says: "answers no open request" },
    Fault { name: "no_reply", check: Invariant(OneReply), step: LAST,
        when: unawaited, then: dropped,
        says: r#"no/such/method with the id "unawaited" got no reply"# },
    Fault { name: "speaks_first", check: Invariant(HandshakeFirst), step: CONNECT,
        when: initialized, then: |m| vec![warning(), m],
        says: "warning came before the reply to initialize" },
    Fault { name: "ignores_an_opt_out", check: Invariant(OptOutsHonoured), step: TURN,
        when: || method("turn/started"), then: |m| vec![m, warning()],
        says: "warning was sent to a client that opted out of it" },
    Fault { name: "turn_ends_twice", check: Invariant(OneEnding), step: LAST,
        when: || method("turn/completed"), then: twice,
        says: "completed but is not running" },
    Fault { name: "turn_starts_twice", check: Invariant(OneEnding), step: TURN,
        when: || method("turn/started"), then: twice,
        says: "started while turn .* was running" },
    Fault { name: "ended_turn_runs_again", check: Invariant(OneEnding), step: LAST,
        when: || method("turn/completed"), then: |m| vec![m.clone(), with(m.clone(), "/method", "turn/started"), m],
        says: "started again after its end" },
    Fault { name: "turn_ends_in_progress", check: Invariant(OneEnding), step: AWAIT,
        when: || method("turn/completed"), then: |m| vec![with(m, "/params/turn/status", "inProgress")],
        says: "completed with the status inProgress" },
    Fault { name: "turn_never_ends", check: Invariant(OneEnding), step: LAST,
        when: || method("turn/completed"),
        then: |m| vec![m.clone(), with(with(m, "/method", "turn/started"), "/params/turn/id", "extra")],
        says: "turn extra never completed" },
    Fault { name: "item_of_another_turn", check: Invariant(ItemsWithinTurn), step: TURN,
        when: || item("item/started", "userMessage"), then: |m| vec![m.clone(), with(m, "/params/turnId", "other")],
        says: "item/started for item .* came outside its turn" },
    Fault { name: "item_never_starts", check: Invariant(ItemsOpened), step: TURN,
        when: || item("item/started", "agentMessage"), then: dropped,
        says: "item/agentMessage/delta came for item .*, which is not open" },
    Fault { name: "approval_before_its_item", check: Invariant(ItemsOpened), step: TURN,
        when: || item("item/started", "commandExecution"), then: dropped,
        says: "requestApproval came for item .*, which is not open" },
    Fault { name: "item_starts_twice", check: Invariant(ItemsOpened), step: TURN,
        when: || item("item/started", "userMessage"), then: twice,
        says: "started twice" },
    Fault { name: "item_never_completes", check: Invariant(ItemsClosed), step: AWAIT,
        when: || item("item/completed", "commandExecution"), then: dropped,
        says: "was open when its turn ended" },
    Fault { name: "item_completes_in_progress", check: Invariant(ItemsClosed), step: AWAIT,
        when: || item("item/completed", "commandExecution"), then: |m| vec![with(m, "/params/item/status", "inProgress")],
        says: "completed with the status inProgress" },
    Fault { name: "loses_a_delta", check: Invariant(DeltasAddUp), step: TURN,
        when: || json!({ "params": { "delta": " it." } }), then: dropped,
        says: r#"streamed "Making" but completed as "Making it\.""# },
    Fault { name: "approval_stays_open", check: Invariant(ApprovalsResolved), step: AWAIT,
        when: || method("serverRequest/resolved"), then: dropped,
        says: "was open when its turn ended" },
    Fault { name: "approval_is_never_resolved", check: Invariant(ApprovalsResolved), step: LAST,
        when: || method("serverRequest/resolved"), then: dropped,
        says: "was never resolved" },
    Fault { name: "approval_resolves_twice", check: Invariant(ApprovalsResolved), step: AWAIT,
        when: || method("serverRequest/resolved"), then: twice,
        says: "was resolved but is not open" },

    Fault { name: "other_value", check: Golden, step: AWAIT,
        when: || item("item/completed", "commandExecution"), then: |m| vec![with(m, "/params/item/exitCode", 7)],
        says: r"\+< item/completed .*exitCode: 7" },
    Fault { name: "missing_notification", check: Golden, step: TURN,
        when: || method("thread/status/changed"), then: dropped,
        says: "-< thread/status/changed" },

    Fault { name: "refuses_the_handshake", check: Step, step: CONNECT,
        when: initialized, then: |m| vec![json!({ "id": m["id"], "error": { "code": -32600, "message": "no" } })],
        says: "initialize failed" },
];

fn method(name: &str) -> Value {
    json!({ "method": name })
}

fn item(method: &str, kind: &str) -> Value {
    json!({ "method": method, "params": { "item": { "type": kind } } })
}

/// The reply to `initialize`.
fn initialized() -> Value {
    json!({ "result": { "platformFamily": "unix" } })
}

fn unawaited() -> Value {
    json!({ "id": "unawaited" })
}

fn warning() -> Value {
    json!({ "method": "warning", "params": { "message": "Careful." } })
}

fn with(mut message: Value, pointer: &str, value: impl Into<Value>) -> Value {
    *pointer.split('/').skip(1).fold(&mut message, |place, name| &mut place[name]) = value.into();
    message
}

fn twice(message: Value) -> Vec<Value> {
    vec![message.clone(), message]
}

fn dropped(_: Value) -> Vec<Value> {
    vec![]
}
