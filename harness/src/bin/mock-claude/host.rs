//! The link to the program that runs us: its messages, its requests, and ours.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet, VecDeque};
use std::io::Write;
use std::rc::Rc;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::sync::{Mutex, Notify, oneshot};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use crate::agent::Child;
use crate::args::Args;
use crate::config::Config;
use crate::input::{Input, Request, Response, Setup, UserMessage};
use crate::prompt::Prompt;
use crate::tasks::Task;
use crate::{control, mcp, models};

pub struct Host {
    pub args: Args,
    pub config: Config,
    /// The user's MCP servers, by name.
    pub servers: Mutex<HashMap<String, mcp::Server>>,
    pub session: String,
    pub state: RefCell<State>,
    changed: Notify,
}

#[derive(Default)]
pub struct State {
    pub setup: Setup,
    pub model: String,
    pub effort: Option<String>,
    pub permission_mode: String,
    /// Cancelled by `interrupt`. Each turn has its own.
    pub interrupted: CancellationToken,
    /// The full names of the tools on the MCP servers.
    pub mcp_tools: Vec<String>,
    /// No turn starts while those servers are being asked for them.
    pub is_connecting: bool,
    pub tasks: Vec<Task>,
    /// Each finished subagent with its conversation, by its id.
    pub resting: HashMap<String, (Child, Vec<Value>)>,
    pub queue: VecDeque<Prompt>,
    seen: HashSet<Uuid>,
    asked: HashMap<String, oneshot::Sender<Option<Value>>>,
    input_ended: bool,
}

impl Host {
    pub fn new(args: Args, session: String) -> Rc<Self> {
        let (effort, permission_mode) = (args.effort.clone(), args.permission_mode.clone());
        let state = State { model: models::resolve(&args.model), effort, permission_mode, ..State::default() };
        Rc::new(Self {
            config: Config::read(&args),
            servers: Mutex::default(),
            args,
            session,
            state: state.into(),
            changed: Notify::new(),
        })
    }

    /// Returns when the host ends the session. At the end of input the turns end it.
    pub async fn listen(self: &Rc<Self>) -> Result<()> {
        let mut lines = BufReader::new(tokio::io::stdin()).lines();
        while let Some(line) = lines.next_line().await? {
            if line.trim().is_empty() {
                continue;
            }
            match serde_json::from_str(&line).context("Error parsing streaming input line")? {
                Input::User { uuid, message: UserMessage::User { content }, client_composed } => {
                    let id = uuid.unwrap_or_else(Uuid::new_v4);
                    // Like the real CLI, it drops a message whose id it has seen.
                    if self.state.borrow_mut().seen.insert(id) {
                        self.enqueue(Prompt { id: Some(id), content, is_typed: !client_composed });
                    }
                }
                Input::ControlRequest { request_id, request } => {
                    let is_last = matches!(request, Request::EndSession);
                    control::handle(self, request_id, request);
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
        self.wake();
        std::future::pending().await
    }

    /// Returns false when there will be no more prompts.
    pub async fn wait_for_prompt(&self) -> bool {
        while self.state.borrow().queue.is_empty() || self.state.borrow().is_connecting {
            if self.state.borrow().input_ended && self.state.borrow().queue.is_empty() {
                return false;
            }
            self.changed.notified().await;
        }
        true
    }

    pub fn wake(&self) {
        self.changed.notify_one();
    }

    pub fn enqueue(&self, prompt: Prompt) {
        self.lifecycle(prompt.id, "queued");
        self.state.borrow_mut().queue.push_back(prompt);
        self.wake();
    }

    pub fn take_prompts(&self) -> Vec<Prompt> {
        let prompts: Vec<_> = self.state.borrow_mut().queue.drain(..).collect();
        prompts.iter().for_each(|prompt| self.lifecycle(prompt.id, "started"));
        prompts
    }

    /// Returns `None` if the host answers with an error or is gone, or if the asker is interrupted.
    pub async fn ask(&self, request: Value, interrupted: &CancellationToken) -> Option<Value> {
        let (id, (asker, answer)) = (Uuid::new_v4().to_string(), oneshot::channel());
        if self.state.borrow().input_ended {
            return None;
        }
        self.state.borrow_mut().asked.insert(id.clone(), asker);
        emit(json!({ "type": "control_request", "request_id": id, "request": request }));
        let answer = interrupted.run_until_cancelled(answer).await;
        if answer.is_none() {
            emit(json!({ "type": "control_cancel_request", "request_id": id }));
        }
        answer?.ok()?
    }

    /// Sends a message of the conversation, and returns it with its id.
    pub fn say(&self, mut message: Value) -> Value {
        (message["session_id"], message["uuid"]) = (self.session.as_str().into(), Uuid::new_v4().to_string().into());
        emit(message.clone());
        message
    }

    pub fn say_system(&self, subtype: &str, mut fields: Value) -> Value {
        (fields["type"], fields["subtype"]) = ("system".into(), subtype.into());
        self.say(fields)
    }

    pub fn lifecycle(&self, prompt: Option<Uuid>, state: &str) {
        if prompt.is_some() {
            self.say(json!({ "type": "command_lifecycle", "command_uuid": prompt, "state": state }));
        }
    }
}

pub fn emit(message: Value) {
    // The real CLI also goes on when its reader has gone.
    let _ = std::io::stdout().write_all(format!("{message}\n").as_bytes());
}
