//! mberg/agent-http: whole replies, no replay, no interrupt, and busy until Claude says that it is done.

use serde_json::{Value, json};
use wiremock::{Request, ResponseTemplate};

use super::conversation::Conversation;
use super::event_stream;

pub fn respond(conversation: &mut Conversation, request: &Request) -> ResponseTemplate {
    let status = json!({ "status": conversation.status() });
    let body = match (request.method.as_str(), request.url.path()) {
        ("GET", "/events") => return event_stream([("status", status)]),
        ("GET", "/status") => status,
        ("GET", "/messages") => history(conversation),
        ("POST", "/message") => {
            let message: Value = request.body_json().unwrap_or_default();
            let Some(text) = message["content"].as_str().filter(|text| !text.trim().is_empty()) else {
                return ResponseTemplate::new(400).set_body_json(json!({ "error": "content is required" }));
            };
            conversation.ask(text);
            json!({ "ok": true, "chat_id": conversation.exchanges.len().to_string() })
        }
        _ => return ResponseTemplate::new(200).set_body_string("agent-http"),
    };
    ResponseTemplate::new(200).set_body_json(body)
}

fn history(conversation: &Conversation) -> Value {
    let entry = |role, text| json!({ "role": role, "content": text, "timestamp": "2026-01-01T00:00:00.000Z" });
    let entries = conversation.exchanges.iter().flat_map(|exchange| {
        [entry("user", &exchange.asked)].into_iter().chain(exchange.said.iter().map(|text| entry("assistant", text)))
    });
    entries.collect()
}
