//! The Codex process: calls to it, and its messages sorted by thread.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};

use crate::protocol::MAX_MESSAGE_BYTES;
use crate::settings::Environment;
use crate::system::child::{Controls, Launch, Running, Stream, Wiring};

/// The adapter refuses a client of this name, so that a copy or a script cannot make it its own child.
pub const OWN_CLIENT_NAME: &str = "claude_codex_adapter";
const CALL_TIMEOUT: Duration = Duration::from_mins(2);
/// How far one thread may fall behind. It cannot hold up the others.
const INBOX_SIZE: usize = 1 << 15;
const MAX_STRAYS: usize = 1024;
const STDERR_BYTES: usize = 2 << 10;

/// Any message from Codex. One with a method and an id is a request.
#[derive(Deserialize)]
pub struct Message {
    pub id: Option<Value>,
    #[serde(default)]
    pub method: String,
    #[serde(default)]
    pub params: Value,
    #[serde(default)]
    result: Value,
    error: Option<Refusal>,
}

#[derive(Debug, Deserialize)]
pub struct Refusal {
    pub message: String,
}

pub struct Link(Mutex<State>);

struct State {
    controls: Controls,
    calls_made: u64,
    calls: HashMap<u64, oneshot::Sender<Message>>,
    inboxes: HashMap<String, mpsc::Sender<Message>>,
    /// The latest about threads that nobody follows, since a new thread speaks before its id is known.
    strays: VecDeque<Message>,
    ending: Option<String>,
}

impl Message {
    pub fn thread(&self) -> Option<&str> {
        self.params["threadId"].as_str()
    }
}

impl Link {
    pub async fn start(argv: Vec<String>, environment: Environment) -> Result<Arc<Self>> {
        let launch = Launch {
            wiring: Wiring::Pipes,
            ..Launch::new(argv, crate::settings::absolute(".".as_ref()), environment.clone())
        };
        let (controls, running) = launch.start()?;
        let (calls, inboxes, strays) = Default::default();
        let link = Arc::new(Self(Mutex::new(State { controls, calls_made: 0, calls, inboxes, strays, ending: None })));
        tokio::spawn(link.clone().read(running, environment));
        link.shake_hands().await.inspect_err(|_| link.0.lock().controls.kill())?;
        Ok(link)
    }

    async fn shake_hands(&self) -> Result<()> {
        let client = json!({ "name": OWN_CLIENT_NAME, "version": env!("CARGO_PKG_VERSION") });
        let params = json!({ "clientInfo": client, "capabilities": { "experimentalApi": true } });
        let greeting: Value = self.call("initialize", params).await?;
        // The TypeScript adapter's shim signs this way.
        let is_adapter = greeting["userAgent"].as_str().is_some_and(|agent| agent.contains(" claude-codex "));
        ensure!(!is_adapter, "it is another adapter. Set CODEX_REAL to Codex's own program.");
        self.0.lock().send(&json!({ "method": "initialized" }))
    }

    pub async fn call<T: DeserializeOwned>(&self, method: &str, params: Value) -> Result<T> {
        let (waiter, reply) = oneshot::channel();
        let id = {
            let mut state = self.0.lock();
            state.calls_made += 1;
            let id = state.calls_made;
            state.send(&json!({ "id": id, "method": method, "params": params }))?;
            state.calls.insert(id, waiter);
            id
        };
        let reply = tokio::time::timeout(CALL_TIMEOUT, reply).await;
        self.0.lock().calls.remove(&id);
        let reply = reply.map_err(|_| anyhow!("Codex did not answer {method} within {CALL_TIMEOUT:?}"))?;
        match reply.map_err(|_| anyhow!(self.ending().unwrap_or_default()))? {
            Message { error: Some(refusal), .. } => Err(anyhow!(refusal.message)),
            reply => {
                serde_json::from_value(reply.result).with_context(|| format!("cannot read Codex's answer to {method}"))
            }
        }
    }

    /// A call whose result says nothing.
    pub async fn order(&self, method: &str, params: Value) -> Result<()> {
        self.call::<IgnoredAny>(method, params)
            .await
            .map(drop)
            .inspect_err(|fault| tracing::debug!("Codex, {method}: {fault}"))
    }

    /// `None` answers with an error.
    pub fn answer(&self, id: Value, result: Option<Value>) {
        self.0.lock().answer(id, result);
    }

    /// The inbox closes when Codex ends, or when it overflows.
    pub fn follow(&self, thread: &str) -> mpsc::Receiver<Message> {
        let (sender, inbox) = mpsc::channel(INBOX_SIZE);
        self.0.lock().connect(thread, sender);
        inbox
    }

    /// Sends a subagent's messages to the inbox of `root`.
    pub fn follow_too(&self, agent: &str, root: &str) {
        let mut state = self.0.lock();
        if let Some(sender) = state.inboxes.get(root).cloned() {
            state.connect(agent, sender);
        }
    }

    /// Drops what is left from an earlier time that the thread was followed.
    pub fn clear(&self, thread: &str) {
        let mut state = self.0.lock();
        state.inboxes.retain(|own, inbox| own != thread && !inbox.is_closed());
        state.strays.retain(|message| message.thread() != Some(thread));
    }

    /// How Codex ended, if it has.
    pub fn ending(&self) -> Option<String> {
        self.0.lock().ending.clone()
    }

    async fn read(self: Arc<Self>, running: Running, environment: Environment) {
        let (mut line, mut stderr) = (vec![], vec![]);
        let reading = running.finish(|output| match output.stream {
            Stream::Stdout => {
                for piece in output.bytes.split_inclusive(|byte| *byte == b'\n') {
                    line.extend(piece);
                    if line.len() > MAX_MESSAGE_BYTES {
                        tracing::error!("Codex sent a message of over {MAX_MESSAGE_BYTES} bytes");
                        line.clear();
                        self.0.lock().controls.kill();
                    } else if piece.ends_with(b"\n") {
                        match serde_json::from_slice(&std::mem::take(&mut line)) {
                            Ok(message) => self.0.lock().take_in(message),
                            Err(_) => tracing::warn!("Codex wrote a line that is no message"),
                        }
                    }
                }
            }
            Stream::Stderr => {
                stderr.extend(output.bytes);
                stderr.drain(..stderr.len().saturating_sub(STDERR_BYTES));
            }
        });
        let code = reading.await;
        // The log of a Codex that was killed says nothing about why.
        let log = if code < 128 { environment.redact(&String::from_utf8_lossy(&stderr)) } else { String::new() };
        let last_words = log.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
        let mut state = self.0.lock();
        state.ending = Some(format!("Codex ended with status {code}. {last_words}").trim().into());
        (state.calls, state.inboxes, state.strays) = Default::default();
    }
}

impl State {
    fn send(&self, message: &Value) -> Result<()> {
        ensure!(self.ending.is_none(), "{}", self.ending.as_deref().unwrap_or_default());
        let input = self.controls.input.as_ref().context("Codex has no input")?;
        input.write(format!("{message}\n").into_bytes()).context("cannot write to Codex")
    }

    fn answer(&self, id: Value, result: Option<Value>) {
        let refusal = || json!({ "id": id, "error": { "code": -32603, "message": "the client gave no answer" } });
        let sent = self.send(&result.map_or_else(refusal, |result| json!({ "id": id, "result": result })));
        sent.unwrap_or_else(|fault| tracing::debug!("{fault:#}"));
    }

    fn connect(&mut self, thread: &str, inbox: mpsc::Sender<Message>) {
        if self.ending.is_none() {
            self.inboxes.insert(thread.into(), inbox);
            std::mem::take(&mut self.strays).into_iter().for_each(|message| self.take_in(message));
        }
    }

    fn take_in(&mut self, message: Message) {
        if message.method.is_empty() {
            if let Some(waiter) = message.id.as_ref().and_then(Value::as_u64).and_then(|id| self.calls.remove(&id)) {
                drop(waiter.send(message));
            }
            return;
        }
        let Some(thread) = message.thread() else {
            return message.id.into_iter().for_each(|id| self.answer(id, None));
        };
        match self.inboxes.get(thread).cloned() {
            Some(inbox) => {
                if inbox.try_send(message).is_err() {
                    self.inboxes.retain(|_, other| !other.same_channel(&inbox));
                }
            }
            None => {
                self.strays.drain(..(self.strays.len() + 1).saturating_sub(MAX_STRAYS));
                self.strays.push_back(message);
            }
        }
    }
}
