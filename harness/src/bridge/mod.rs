//! Mocks of the HTTP bridges, each in front of one conversation with the mock model.
//!
//! wiremock sends whole responses, so each event stream is dropped after what a connect replays.

mod agent_http;
mod agentapi;
mod conversation;
mod openapi;

use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::Value;
use wiremock::{Mock, MockServer, Request, ResponseTemplate, matchers};

use crate::stack::Target;
use conversation::{Conversation, Shared};

/// A scenario restarts the bridge by making this file in the scratch folder.
const RESTART_FILE: &str = "restart-bridge";

pub struct MockBridge {
    server: MockServer,
    conversation: Shared,
}

impl MockBridge {
    /// Returns `None` for a target without a bridge.
    pub async fn start(target: Target, model_url: &str, scratch: &Path) -> Option<Self> {
        let respond: fn(&mut Conversation, &Request) -> ResponseTemplate = match target {
            Target::AgentHttp => agent_http::respond,
            Target::Agentapi => agentapi::respond,
            _ => return None,
        };
        let conversation = Arc::new_cyclic(|own| Mutex::new(Conversation::new(own.clone(), model_url)));
        let (shared, restart) = (conversation.clone(), scratch.join(RESTART_FILE));
        let server = MockServer::builder().disable_request_recording().start().await;
        let mock = Mock::given(matchers::any()).respond_with(move |request: &Request| {
            let mut conversation = shared.lock();
            if std::fs::remove_file(&restart).is_ok() {
                conversation.restart();
            }
            respond(&mut conversation, request)
        });
        server.register(mock).await;
        Some(Self { server, conversation })
    }

    pub fn url(&self) -> String {
        self.server.uri()
    }

    /// The first body, sent or received, that does not fit the bridge's API description.
    pub fn violation(&self) -> Option<String> {
        self.conversation.lock().violation.clone()
    }
}

fn event_stream(events: impl IntoIterator<Item = (&'static str, Value)>) -> ResponseTemplate {
    let text: String = events.into_iter().map(|(name, data)| format!("event: {name}\ndata: {data}\n\n")).collect();
    ResponseTemplate::new(200).set_body_raw(text, "text/event-stream")
}
