//! The end of every schedule: all work finishes, the server restarts, and its history is read.

use std::time::Duration;

use anyhow::{Context, Result};
use nix::sys::signal::{Signal, kill};
use serde_json::json;

use super::history::Saved;
use super::player::Player;
use crate::rig::within;
use crate::scenario::Ending;
use crate::stack::poll;

const CLIENT: usize = 0;

impl Player<'_> {
    pub async fn wind_down(&mut self, ending: Ending) -> Result<Saved> {
        let timeout = self.options.timeout;
        within(timeout, "the reply to every request", self.await_replies()).await?;
        for thread in self.threads.clone() {
            within(timeout, &format!("the turn of thread {thread} to end"), self.finish_turns(&thread)).await?;
        }
        within(timeout, "the server to end", self.end_quiet_server(ending)).await?;
        let mut saved = Saved::new();
        for thread in self.threads.clone() {
            let read = self.call(CLIENT, "thread/read", json!({ "threadId": thread, "includeTurns": true }));
            // A thread that was never acknowledged a message need not exist.
            let result = within(timeout, "the history", async { Ok(read.await) }).await?;
            saved.insert(thread, result.map(|mut result| result["thread"]["turns"].take()));
        }
        within(timeout, "the server to end", self.end_quiet_server(Ending::Stop)).await?;
        self.await_no_claude().await.map(|()| saved)
    }

    /// Keeps the model and the approvals going, since a reply may wait for a turn.
    async fn await_replies(&mut self) -> Result<()> {
        loop {
            self.rig.model.release();
            self.answer("accept").await?;
            self.listen(Duration::from_millis(1)).await?;
            if self.clients.values().all(|client| client.awaited.is_empty()) {
                return Ok(());
            }
        }
    }

    /// Joins the thread to get its open approvals. No turn is interrupted: each must end by itself.
    async fn finish_turns(&mut self, thread: &str) -> Result<()> {
        self.request(CLIENT, "thread/resume", json!({ "threadId": thread })).await?;
        loop {
            self.await_replies().await?;
            let read = self.call(CLIENT, "thread/read", json!({ "threadId": thread })).await;
            if !read.is_ok_and(|read| read["thread"]["status"]["type"] == "active") {
                return Ok(());
            }
        }
    }

    /// The connections do not count as cut, so the invariants demand that nothing is left open on them.
    async fn end_quiet_server(&mut self, ending: Ending) -> Result<()> {
        let mut clients = std::mem::take(&mut self.clients);
        for client in clients.values_mut() {
            client.connection.drain(&mut self.log).await?;
        }
        self.end_server(ending).await
    }

    async fn await_no_claude(&self) -> Result<()> {
        let gone = poll(async || Ok(self.claudes()?.is_empty().then_some(())));
        let outcome = within(self.options.timeout, "every Claude process to end", gone).await;
        let left = self.claudes()?;
        for claude in &left {
            let _ = kill(*claude, Signal::SIGKILL);
        }
        outcome.with_context(|| format!("{} outlived the server", left.len()))
    }
}
