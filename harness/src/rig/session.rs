//! One server with one client, which checks each answer and keeps no traffic.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tokio::sync::watch;

use super::process::Usage;
use super::{Rig, prompt, result_of, shake_hands, text, within};
use crate::play::Options;
use crate::play::connection::{Connection, Log};
use crate::stack::Server;

pub struct Session {
    /// From the spawn to the reply to `initialize`.
    pub start_up: Duration,
    server: Server,
    connection: Connection,
    arrival: watch::Receiver<Instant>,
    claude: Option<PathBuf>,
    timeout: Duration,
    turns_sent: usize,
}

/// What a turn has said so far.
#[derive(Default)]
struct Answer {
    streamed: String,
    completed: String,
}

impl Session {
    pub async fn open(rig: &mut Rig<'_>, Options { transport, timeout }: Options) -> Result<Self> {
        let spawned = Instant::now();
        let mut server = rig.start(transport)?;
        let link = within(timeout, "the server to listen", server.connect()).await?;
        let arrival = link.arrival();
        let mut connection = Connection::new("main".into(), 1, link);
        within(timeout, "the reply to initialize", shake_hands(&mut connection, &mut Log::default())).await?;
        let start_up = *arrival.borrow() - spawned;
        Ok(Self { start_up, server, connection, arrival, claude: rig.stack.claude.clone(), timeout, turns_sent: 0 })
    }

    /// Returns the result, and how long it took to arrive.
    pub async fn call(&mut self, method: &str, params: Value) -> Result<(Value, Duration)> {
        let (awaited, mut log, sent) = (format!("the reply to {method}"), Log::default(), Instant::now());
        let result = within(self.timeout, &awaited, result_of(&mut self.connection, &mut log, method, params)).await?;
        Ok((result, *self.arrival.borrow() - sent))
    }

    pub async fn start_thread(&mut self, rig: &Rig<'_>) -> Result<String> {
        let (result, _) = self.call("thread/start", rig.thread("never")).await?;
        Ok(result["thread"]["id"].as_str().context("thread/start gave no id")?.into())
    }

    /// Runs a turn on each thread at once, and checks that each streams and completes the `expected` text.
    /// Returns how long the first delta took.
    pub async fn turns(&mut self, threads: &[String], question: &str, expected: &str) -> Result<Duration> {
        let (sent, mut first_delta) = (Instant::now(), None);
        for thread in threads {
            self.turns_sent += 1;
            let id = format!("turn-{}", self.turns_sent);
            let request = json!({ "id": id, "method": "turn/start", "params": prompt(thread, question) });
            self.connection.send(&mut Log::default(), request).await?;
        }
        let mut running: HashMap<_, _> = threads.iter().map(|thread| (thread.as_str(), Answer::default())).collect();
        while !running.is_empty() {
            let mut log = Log::default();
            let message = within(self.timeout, "turn/completed", self.connection.claim(&mut log, |_| true)).await?;
            ensure!(message.get("error").is_none(), "turn/start failed: {message}");
            let params = &message["params"];
            let Some(answer) = running.get_mut(text(&params["threadId"])) else { continue };
            match text(&message["method"]) {
                "item/agentMessage/delta" => {
                    first_delta.get_or_insert(*self.arrival.borrow() - sent);
                    answer.streamed += text(&params["delta"]);
                }
                "item/completed" if params["item"]["type"] == "agentMessage" => {
                    answer.completed += text(&params["item"]["text"]);
                }
                "turn/completed" => {
                    ensure!(params["turn"]["status"] == "completed", "a turn did not complete: {}", params["turn"]);
                    answer.check(expected)?;
                    running.remove(text(&params["threadId"]));
                }
                _ => {}
            }
        }
        first_delta.context("no delta came")
    }

    pub fn usage(&self) -> Result<Usage> {
        Usage::of(self.server.id(), self.claude.as_deref())
    }

    pub async fn close(mut self) -> Result<()> {
        drop(self.connection);
        within(self.timeout, "the server to end", self.server.stop()).await
    }
}

impl Answer {
    fn check(&self, expected: &str) -> Result<()> {
        for (name, got) in [("streamed", &self.streamed), ("completed", &self.completed)] {
            ensure!(
                got == expected,
                "the output is not whole: the {name} text ({} bytes) is not what the model said ({} bytes)",
                got.len(),
                expected.len()
            );
        }
        Ok(())
    }
}
