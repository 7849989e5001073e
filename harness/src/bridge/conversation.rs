//! The Claude Code behind a bridge. It talks to the mock model, and runs no tools.

use std::sync::{Arc, Weak};

use futures_util::StreamExt;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::runtime::Handle;
use tokio::task::JoinSet;

use crate::model::api::{self, Answer};

pub type Shared = Arc<Mutex<Conversation>>;

pub struct Conversation {
    pub exchanges: Vec<Exchange>,
    /// Whether a message has been turned away since the start.
    pub has_refused: bool,
    pub violation: Option<String>,
    own: Weak<Mutex<Self>>,
    model_address: String,
    runtime: Handle,
    calls: JoinSet<()>,
}

#[derive(Default)]
pub struct Exchange {
    pub asked: String,
    pub thought: String,
    /// Finished texts, and the one being written.
    pub said: Vec<String>,
    pub saying: String,
    pub state: State,
}

#[derive(Default, PartialEq)]
pub enum State {
    #[default]
    Running,
    Done,
    Failed(String),
}

impl Conversation {
    pub fn new(own: Weak<Mutex<Self>>, model_url: &str) -> Self {
        Self {
            exchanges: vec![],
            has_refused: false,
            violation: None,
            own,
            model_address: model_url.trim_start_matches("http://").into(),
            runtime: Handle::current(),
            calls: JoinSet::new(),
        }
    }

    /// After a failure, Claude never says that it is done.
    pub fn status(&self) -> &'static str {
        if self.exchanges.last().is_none_or(|last| last.state == State::Done) { "stable" } else { "running" }
    }

    pub fn restart(&mut self) {
        self.calls.abort_all();
        self.exchanges.clear();
    }

    pub fn interrupt(&mut self) {
        self.calls.abort_all();
        self.exchanges.iter_mut().filter(|last| last.state == State::Running).for_each(|last| last.state = State::Done);
    }

    pub fn ask(&mut self, text: &str) {
        self.exchanges.push(Exchange { asked: text.trim().into(), ..Exchange::default() });
        let both = |exchange: &Exchange| {
            [
                json!({ "role": "user", "content": exchange.asked }),
                json!({ "role": "assistant", "content": exchange.said }),
            ]
        };
        let messages: Value = self.exchanges.iter().flat_map(both).collect();
        let request = json!({ "model": "claude-sonnet", "stream": true, "messages": messages });
        let (own, address, index) = (self.own.clone(), self.model_address.clone(), self.exchanges.len() - 1);
        let change = move |change: &dyn Fn(&mut Exchange)| {
            let Some(conversation) = own.upgrade() else { return };
            conversation
                .lock()
                .exchanges
                .get_mut(index)
                .filter(|exchange| exchange.state == State::Running)
                .map(change);
        };
        let call = async move {
            let fault = match api::call(&address, &request).await {
                Ok((_, Answer::Stream(mut events))) => {
                    while let Some(event) = events.next().await {
                        change(&|exchange| exchange.hear(&event));
                    }
                    "the model's stream was cut".into()
                }
                Ok((_, Answer::Refused { status, message })) => format!("API Error: {status} {message}"),
                Err(fault) => fault.to_string(),
            };
            change(&|exchange| exchange.state = State::Failed(fault.clone()));
        };
        self.calls.spawn_on(call, &self.runtime);
    }
}

impl Exchange {
    fn hear(&mut self, event: &Value) {
        self.thought += event["delta"]["thinking"].as_str().unwrap_or_default();
        self.saying += event["delta"]["text"].as_str().unwrap_or_default();
        match event["type"].as_str() {
            Some("content_block_stop") if !self.saying.is_empty() => self.said.push(std::mem::take(&mut self.saying)),
            Some("message_stop") => self.state = State::Done,
            _ => {}
        }
    }
}
