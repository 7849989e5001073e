//! The link to the program that runs us: its messages, its requests, and ours.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet, VecDeque};
use std::io::Write;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::sync::{Notify, oneshot};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use crate::args::{Args, EFFORTS};
use crate::input::{Input, Request, Response, Setup, UserMessage};

/// Each alias, with its name, its model and its description, as the real CLI reports them.
const MODELS: [[&str; 4]; 5] = [
    ["default", "Default (recommended)", "claude-opus-5-6", "Use the default model (currently Opus 5.6)"],
    ["opus", "Opus", "claude-opus-5-6", "Opus 5.6 · For complex work and everyday tasks · $4/$20 per Mtok"],
    ["fable", "Fable", "claude-fable-5-2", "Fable 5.2 · For your toughest challenges · $8/$40 per Mtok"],
    ["sonnet", "Sonnet", "claude-sonnet-5-6", "Sonnet 5.6 · Most efficient for simpler tasks · $2/$10 per Mtok"],
    [
        "haiku",
        "Haiku",
        "claude-haiku-5-5",
        "Haiku 5.5 · Fastest for quick answers · $0.10/$0.50 per Mtok ($0.50/$2.50 for prompts over 100k)",
    ],
];
pub const CONTEXT_WINDOW: u32 = 1_000_000;

pub struct Host {
    pub args: Args,
    pub session: String,
    pub state: RefCell<State>,
    arrived: Notify,
}

#[derive(Default)]
pub struct State {
    pub setup: Setup,
    pub model: String,
    pub effort: Option<String>,
    /// Cancelled by `interrupt`. Each turn has its own.
    pub interrupted: CancellationToken,
    queue: VecDeque<Prompt>,
    seen: HashSet<Uuid>,
    asked: HashMap<String, oneshot::Sender<Option<Value>>>,
    input_ended: bool,
}

pub struct Prompt {
    pub id: Uuid,
    pub content: Value,
}

impl Host {
    pub fn new(args: Args, session: String) -> Self {
        let state = State { model: resolve(&args.model), effort: args.effort.clone(), ..State::default() };
        Self { args, session, state: state.into(), arrived: Notify::new() }
    }

    /// Returns when the host ends the session. At the end of input the turns end it.
    pub async fn listen(&self) -> Result<()> {
        let mut lines = BufReader::new(tokio::io::stdin()).lines();
        while let Some(line) = lines.next_line().await? {
            if line.trim().is_empty() {
                continue;
            }
            match serde_json::from_str(&line).context("Error parsing streaming input line")? {
                Input::User { uuid, message: UserMessage::User { content } } => {
                    self.enqueue(uuid.unwrap_or_else(Uuid::new_v4), content)
                }
                Input::ControlRequest { request_id, request } => {
                    let is_last = matches!(request, Request::EndSession);
                    let response = match self.handle(request) {
                        Ok(response) => json!({ "subtype": "success", "request_id": request_id, "response": response }),
                        Err(error) => json!({ "subtype": "error", "request_id": request_id, "error": error }),
                    };
                    emit(json!({ "type": "control_response", "response": response }));
                    if is_last {
                        return Ok(());
                    }
                }
                Input::ControlResponse { response } => {
                    let (id, answer) = match response {
                        Response::Success { request_id, response } => (request_id, Some(response)),
                        Response::Error { request_id } => (request_id, None),
                    };
                    self.state.borrow_mut().asked.remove(&id).map(|asker| asker.send(answer));
                }
                Input::ControlCancelRequest | Input::KeepAlive => {}
            }
        }
        self.state.borrow_mut().input_ended = true;
        self.state.borrow_mut().asked.clear();
        self.arrived.notify_one();
        std::future::pending().await
    }

    /// Returns false when there will be no more prompts.
    pub async fn wait_for_prompt(&self) -> bool {
        while self.state.borrow().queue.is_empty() {
            if self.state.borrow().input_ended {
                return false;
            }
            self.arrived.notified().await;
        }
        true
    }

    pub fn take_prompts(&self) -> Vec<Prompt> {
        let prompts: Vec<_> = self.state.borrow_mut().queue.drain(..).collect();
        prompts.iter().for_each(|prompt| self.lifecycle(prompt.id, "started"));
        prompts
    }

    /// Returns `None` if the host answers with an error, is gone, or interrupts.
    pub async fn ask(&self, request: Value) -> Option<Value> {
        let (id, (asker, answer)) = (Uuid::new_v4().to_string(), oneshot::channel());
        if self.state.borrow().input_ended {
            return None;
        }
        self.state.borrow_mut().asked.insert(id.clone(), asker);
        emit(json!({ "type": "control_request", "request_id": id, "request": request }));
        let interrupted = self.state.borrow().interrupted.clone();
        let answer = interrupted.run_until_cancelled(answer).await;
        if answer.is_none() {
            emit(json!({ "type": "control_cancel_request", "request_id": id }));
        }
        answer?.ok()?
    }

    /// Sends a message of the conversation.
    pub fn say(&self, mut message: Value) {
        (message["session_id"], message["uuid"]) = (self.session.as_str().into(), Uuid::new_v4().to_string().into());
        emit(message);
    }

    pub fn lifecycle(&self, prompt: Uuid, state: &str) {
        self.say(json!({ "type": "command_lifecycle", "command_uuid": prompt, "state": state }));
    }

    /// Like the real CLI, it drops a message whose id it has seen.
    fn enqueue(&self, id: Uuid, content: Value) {
        let mut state = self.state.borrow_mut();
        if state.seen.insert(id) {
            state.queue.push_back(Prompt { id, content });
            self.lifecycle(id, "queued");
            self.arrived.notify_one();
        }
    }

    fn handle(&self, request: Request) -> Result<Value, String> {
        let mut state = self.state.borrow_mut();
        match request {
            Request::Initialize(setup) => {
                if setup
                    .json_schema
                    .as_ref()
                    .is_some_and(|schema| schema["$schema"].as_str().is_some_and(|draft| draft.contains("2020-12")))
                {
                    return Err("jsonSchema names an unknown draft".into());
                }
                state.setup = setup;
                Ok(
                    json!({ "models": MODELS.map(describe), "commands": [], "agents": [], "account": {}, "claude_code_version": "2.1.358",
                        "settings_applied": self.args.initialize_fields.iter().any(|field| field == "settings"), "mcp_servers_applied": self.args.await_initialize }),
                )
            }
            Request::Interrupt { cancel_queued } => {
                if cancel_queued {
                    state.queue.drain(..).for_each(|prompt| self.lifecycle(prompt.id, "cancelled"));
                }
                state.interrupted.cancel();
                Ok(json!({ "still_queued": state.queue.iter().map(|prompt| prompt.id).collect::<Vec<_>>() }))
            }
            Request::SetModel { model } => match resolve(model.as_deref().unwrap_or("default")) {
                model if model.starts_with("claude-") => {
                    state.model = model;
                    Ok(json!({ "model": state.model }))
                }
                model => Err(format!("Model '{model}' not found")),
            },
            Request::ApplyFlagSettings { settings } => {
                if let Some(effort) = settings.get("effortLevel") {
                    state.effort = effort.as_str().map(Into::into);
                }
                Ok(Value::Null)
            }
            Request::EndSession => Ok(Value::Null),
            Request::Unsupported => Err("Unsupported control request subtype".into()),
        }
    }
}

pub fn emit(message: Value) {
    // The real CLI also goes on when its reader has gone.
    let _ = std::io::stdout().write_all(format!("{message}\n").as_bytes());
}

fn resolve(model: &str) -> String {
    let model = model.trim_end_matches("[1m]");
    MODELS.iter().find(|[alias, ..]| *alias == model).map_or(model, |[_, _, resolved, _]| resolved).into()
}

fn describe([value, name, model, description]: [&str; 4]) -> Value {
    json!({ "value": value, "resolvedModel": model, "displayName": name, "description": description, "supportsEffort": true, "supportedEffortLevels": EFFORTS })
}
