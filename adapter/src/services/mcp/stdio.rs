//! An MCP server that is a program, with one message to a line.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::oneshot;

use super::session::{Failure, Message};
use crate::protocol::MAX_MESSAGE_BYTES;
use crate::settings::{Environment, Settings};
use crate::system::child::{Controls, Launch, Stream, Wiring};
use crate::system::surrogates;

/// As in Codex, a server gets these and the variables that its entry names.
const PASSED_ON: [&str; 11] =
    ["HOME", "PATH", "SHELL", "USER", "LOGNAME", "LANG", "LC_ALL", "TERM", "TMPDIR", "TZ", "CODEX_MCP_NODE_PATH"];

/// Dropping it ends the program.
pub struct Link(Arc<Mutex<State>>);

struct State {
    controls: Controls,
    waiting: HashMap<u64, oneshot::Sender<Message>>,
    line: Vec<u8>,
    /// Why it answers no more.
    ending: Option<String>,
}

impl Link {
    pub fn start(
        argv: Vec<String>,
        own: &BTreeMap<String, String>,
        cwd: PathBuf,
        settings: &Settings,
    ) -> Result<Self, Failure> {
        let passed_on = PASSED_ON.into_iter().filter_map(|name| Some((name, settings.environment.get(name)?)));
        let mut environment: Environment = passed_on.collect();
        own.iter().for_each(|(name, value)| environment.set(name, value));
        let launch = Launch { wiring: Wiring::Pipes, ..Launch::new(argv, cwd, environment) };
        let (controls, running) = launch.start().map_err(|error| Failure::Broken(error.to_string()))?;
        let link = Self(Arc::new(Mutex::new(State { controls, waiting: HashMap::new(), line: vec![], ending: None })));
        let state = Arc::downgrade(&link.0);
        tokio::spawn(async move {
            let code = running.finish(|output| {
                if let (Stream::Stdout, Some(state)) = (output.stream, state.upgrade()) {
                    state.lock().take(output.bytes);
                }
            });
            let reason = format!("the server ended with code {}", code.await);
            state.upgrade().inspect(|state| state.lock().end(reason));
        });
        Ok(link)
    }

    pub fn has_ended(&self) -> bool {
        self.0.lock().ending.is_some()
    }

    pub fn send(&self, message: &Value) -> Result<(), Failure> {
        self.0.lock().send(message)
    }

    pub async fn ask(&self, id: u64, request: &Value) -> Result<Message, Failure> {
        let (answer, answered) = oneshot::channel();
        self.send(request)?;
        self.0.lock().waiting.insert(id, answer);
        answered.await.map_err(|_| Failure::Broken(self.0.lock().ending.clone().unwrap_or_default()))
    }
}

impl State {
    fn send(&self, message: &Value) -> Result<(), Failure> {
        match (&self.ending, &self.controls.input) {
            (None, Some(input)) => input.write(format!("{message}\n").into()).map_err(|error| error.to_string()),
            (reason, _) => Err(reason.clone().unwrap_or_default()),
        }
        .map_err(Failure::Broken)
    }

    fn take(&mut self, bytes: &[u8]) {
        for part in bytes.split_inclusive(|byte| *byte == b'\n') {
            self.line.extend(part);
            if self.line.len() > MAX_MESSAGE_BYTES {
                self.end(format!("the server sent a message of more than {} MiB", MAX_MESSAGE_BYTES >> 20));
            } else if part.ends_with(b"\n") {
                // Many servers also print their logs here.
                let Ok(message) = surrogates::parse::<Message>(&std::mem::take(&mut self.line)) else { continue };
                if let Some(reply) = message.reply() {
                    // A server that has stopped reading fails our next request too.
                    let _ = self.send(&reply);
                } else if let Some(waiting) = message.answers().and_then(|id| self.waiting.remove(&id)) {
                    let _ = waiting.send(message);
                }
            }
        }
    }

    fn end(&mut self, reason: String) {
        self.ending.get_or_insert(reason);
        self.waiting.clear();
        self.line = vec![];
    }
}
