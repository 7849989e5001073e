//! A stack that is driven by code and not by a scenario: what `bench` and `stress` share.

pub mod process;
mod session;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use crate::model::MockModel;
use crate::play::connection::{Connection, Log};
use crate::scenario::{Chunks, Part, Reply};
use crate::stack::{Scratch, Server, Stack, Transport};
pub use session::Session;

/// A home and a model, on which servers come and go.
pub struct Rig<'a> {
    pub stack: &'a Stack,
    pub model: MockModel,
    pub env: BTreeMap<String, String>,
    stderr_files: Vec<PathBuf>,
    pub scratch: Scratch,
}

impl<'a> Rig<'a> {
    pub async fn new(stack: &'a Stack, script: Vec<Reply>) -> Result<Self> {
        let scratch = Scratch::new()?;
        let model = MockModel::start(script, &scratch.workspace()).await?;
        let env = stack.configure(&scratch, &model.url, 0)?;
        Ok(Self { stack, model, env, stderr_files: vec![], scratch })
    }

    pub fn start(&mut self, transport: Transport) -> Result<Server> {
        let server = Server::start(self.stack, transport, &self.scratch, &self.env, self.stderr_files.len() + 1)?;
        self.stderr_files.push(server.stderr_file.clone());
        Ok(server)
    }

    /// What all of its servers have logged.
    pub fn stderr(&self) -> String {
        let logs = self.stderr_files.iter().filter_map(|file| std::fs::read(file).ok());
        logs.map(String::from_utf8_lossy_owned).collect()
    }

    /// The params of `thread/start`. There is no sandbox, so that every machine runs commands alike.
    pub fn thread(&self, approval_policy: &str) -> Value {
        json!({ "cwd": self.scratch.workspace(), "approvalPolicy": approval_policy, "sandbox": "danger-full-access" })
    }
}

/// Returns as soon as the reply to `initialize` has been read.
pub async fn shake_hands(connection: &mut Connection, log: &mut Log) -> Result<()> {
    let params =
        json!({ "clientInfo": { "name": "conform", "version": "1" }, "capabilities": { "experimentalApi": true } });
    result_of(connection, log, "initialize", params).await?;
    connection.send(log, json!({ "method": "initialized" })).await
}

pub async fn result_of(connection: &mut Connection, log: &mut Log, method: &str, params: Value) -> Result<Value> {
    let mut reply = connection.call(log, method, Some(params), false).await?;
    match reply.get_mut("result") {
        Some(result) => Ok(result.take()),
        None => bail!("{method} failed: {reply}"),
    }
}

pub async fn within<T>(limit: Duration, awaited: &str, work: impl Future<Output = Result<T>>) -> Result<T> {
    let outcome = tokio::time::timeout(limit, work).await.ok();
    outcome.with_context(|| format!("timed out after {limit:?} waiting for {awaited}"))?
}

/// The params of `turn/start`.
pub fn prompt(thread: &str, text: &str) -> Value {
    json!({ "threadId": thread, "input": [{ "type": "text", "text": text }] })
}

/// Text in which each piece differs, so that a lost or moved one shows.
pub fn words(count: usize) -> Chunks {
    Chunks::Pieces((1..=count).map(|number| format!(" word{number}")).collect())
}

pub fn say(say: Chunks) -> Reply {
    Reply(vec![Part::Say { say, hold: false, cut: false }])
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
