//! coder/agentapi: a scraped screen that is rewritten, a replay on each connect, and 500 for busy.
//!
//! It turns its first message away, as the real one does when its screen changes just then.

use serde_json::{Value, json};
use wiremock::{Request, ResponseTemplate};

use super::conversation::{Conversation, Exchange, State};
use super::{event_stream, openapi};

const BUSY: &str = "message can only be sent when the agent is waiting for user input";

pub fn respond(conversation: &mut Conversation, request: &Request) -> ResponseTemplate {
    let status = conversation.status();
    let (schema, body) = match (request.method.as_str(), request.url.path()) {
        ("GET", "/events") => return replay(conversation, status),
        ("GET", "/status") => {
            ("StatusResponseBody", json!({ "status": status, "agent_type": "claude", "transport": "pty" }))
        }
        ("GET", "/messages") => ("MessagesResponseBody", json!({ "messages": history(conversation, "content") })),
        ("POST", "/message") => match take(conversation, &request.body_json().unwrap_or_default()) {
            Ok(()) => ("MessageResponseBody", json!({ "ok": true })),
            Err((code, reason)) => return problem(conversation, code, reason),
        },
        _ => return problem(conversation, 404, "no such path"),
    };
    check(conversation, schema, &body);
    ResponseTemplate::new(200).set_body_json(body)
}

fn take(conversation: &mut Conversation, message: &Value) -> Result<(), (u16, &'static str)> {
    if !check(conversation, "MessageRequestBody", message) {
        return Err((422, "validation failed"));
    }
    match message["content"].as_str().unwrap_or_default() {
        "\u{1b}" if message["type"] == "raw" => conversation.interrupt(),
        _ if message["type"] == "raw" => {}
        "" => return Err((500, "message must not be empty")),
        text if text != text.trim() => return Err((500, "message must be trimmed of leading and trailing whitespace")),
        _ if conversation.status() == "running" || !std::mem::replace(&mut conversation.has_refused, true) => {
            return Err((500, BUSY));
        }
        text => conversation.ask(text),
    }
    Ok(())
}

/// An event has its text under another key.
fn history(conversation: &Conversation, key: &str) -> Vec<Value> {
    let both = |exchange: &Exchange| [("user", exchange.asked.clone()), ("agent", screen(exchange))];
    let entries = [("agent", "Welcome to Claude Code".into())].into_iter();
    let entries = entries.chain(conversation.exchanges.iter().flat_map(both)).enumerate();
    entries.map(|(id, (role, text))| json!({ "id": id, "role": role, key: text, "time": time(id) })).collect()
}

/// Thinking is on the screen until the answer takes its place.
fn screen(exchange: &Exchange) -> String {
    let mut lines: Vec<_> = exchange.said.iter().chain([&exchange.saying]).map(String::as_str).collect();
    if lines == [""] {
        lines.push(&exchange.thought);
    }
    lines.extend((exchange.state == State::Running).then_some("✻ Working… (esc to interrupt)"));
    lines.retain(|line| !line.is_empty());
    lines.join("\n")
}

fn replay(conversation: &mut Conversation, status: &str) -> ResponseTemplate {
    let messages =
        history(conversation, "message").into_iter().map(|data| ("message_update", "MessageUpdateBody", data));
    let status = ("status_change", "StatusChangeBody", json!({ "status": status, "agent_type": "claude" }));
    let mut errors = vec![json!({ "level": "error", "message": "an error from before any chat", "time": time(0) })];
    for (index, exchange) in conversation.exchanges.iter().enumerate() {
        if let State::Failed(message) = &exchange.state {
            errors.push(json!({ "level": "error", "message": message, "time": time(2 * index + 2) }));
        }
    }
    let errors = errors.into_iter().map(|data| ("agent_error", "ErrorBody", data));
    event_stream(messages.chain([status]).chain(errors).map(|(name, schema, data)| {
        check(conversation, schema, &data);
        (name, data)
    }))
}

fn problem(conversation: &mut Conversation, status: u16, reason: &str) -> ResponseTemplate {
    let body = json!({ "status": status, "detail": "unexpected error occurred", "errors": [{ "message": reason }] });
    check(conversation, "ErrorModel", &body);
    ResponseTemplate::new(status).set_body_raw(body.to_string(), "application/problem+json")
}

/// Each message comes a second after the one before.
fn time(id: usize) -> String {
    format!("2026-01-01T00:{:02}:{:02}Z", id / 60, id % 60)
}

fn check(conversation: &mut Conversation, schema: &str, body: &Value) -> bool {
    let Err(violation) = openapi::check(schema, body) else { return true };
    conversation.violation.get_or_insert(violation);
    false
}
