//! A thread's end of its conversation with Codex. A task does the talking, since each step waits for a reply.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use async_trait::async_trait;
use serde_json::json;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;

use super::Codex;
use super::driver::{Driver, Opened, Order};
use crate::backend::{Backend, Event, Outcome, Prompt, TurnOptions, Verdict};
use crate::protocol::TurnError;
use crate::store::ChatSettings;

/// More than a thread's unread steers and open requests.
const QUEUE_SIZE: usize = 1024;
/// How long `stop` waits for Codex to let go of the thread.
const STOP_TIMEOUT: Duration = Duration::from_secs(2);

pub struct Session {
    codex: Arc<Codex>,
    name: Option<String>,
    /// Dropping these makes the task leave the thread.
    queues: Option<(mpsc::Sender<Order>, mpsc::Receiver<Event>)>,
    task: Option<JoinHandle<()>>,
    arrived: Option<Event>,
    /// Those of the latest turn.
    settings: Option<ChatSettings>,
}

impl Session {
    pub fn new(codex: Arc<Codex>, name: Option<String>) -> Self {
        Self { codex, name, queues: None, task: None, arrived: None, settings: None }
    }

    fn send(&self, order: Order) {
        if self.queues.as_ref().is_some_and(|(orders, _)| orders.try_send(order).is_err()) {
            tracing::warn!("Codex takes no more orders for a thread");
        }
    }
}

#[async_trait]
impl Backend for Session {
    fn prepare(&mut self, _: &TurnOptions) {
        let codex = self.codex.clone();
        tokio::spawn(async move { codex.link().await.map(drop) });
    }

    fn start(&mut self, prompt: Prompt, options: &TurnOptions) {
        if self.queues.is_none() {
            let ((orders, its_orders), (its_events, events)) = (mpsc::channel(QUEUE_SIZE), mpsc::channel(QUEUE_SIZE));
            let (driver, earlier) = (Driver::new(self.codex.clone(), self.name.clone(), its_events), self.task.take());
            self.task = Some(tokio::spawn(async move {
                futures_util::future::OptionFuture::from(earlier).await;
                driver.run(its_orders).await;
            }));
            self.queues = Some((orders, events));
        }
        self.settings = options.codex.as_ref().map(|own| own.settings.clone());
        self.send(Order::Start(prompt, Box::new(options.clone())));
    }

    fn steer(&mut self, prompt: Prompt) {
        self.send(Order::Steer(prompt));
    }

    fn whisper(&mut self, text: String) {
        self.send(Order::Whisper(text));
    }

    fn adjust(&mut self, options: &TurnOptions) -> bool {
        let (Some(old), Some(new)) = (&mut self.settings, &options.codex) else { return false };
        let change = super::params::adjustment(&std::mem::replace(old, new.settings.clone()), &new.settings);
        self.send(Order::Adjust(change));
        true
    }

    fn interrupt(&mut self) {
        self.send(Order::Interrupt);
    }

    fn stop_task(&mut self, id: &str) {
        self.send(Order::StopTask(id.into()));
    }

    fn decide(&mut self, request: &str, verdict: Verdict) {
        self.send(Order::Decide(request.into(), verdict));
    }

    async fn wait(&mut self) {
        match &mut self.queues {
            _ if self.arrived.is_some() => {}
            None => std::future::pending().await,
            Some((_, events)) => {
                self.arrived = events.recv().await.or_else(|| {
                    self.queues = None;
                    Some(Event::Finished(Outcome::Failed(TurnError::other("The link to Codex has failed."))))
                })
            }
        }
    }

    fn next_event(&mut self) -> Option<Event> {
        let event = self.arrived.take().or_else(|| self.queues.as_mut()?.1.try_recv().ok())?;
        if let Event::Session(name) = &event {
            self.name = Some(name.clone());
        }
        Some(event)
    }

    async fn stop(&mut self) {
        (self.queues, self.arrived) = (None, None);
        if let Some(task) = &mut self.task
            && tokio::time::timeout(STOP_TIMEOUT, task).await.is_ok()
        {
            self.task = None;
        }
    }

    /// A checkpoint is the id of one of Codex's turns.
    async fn branch(&mut self, mut checkpoints: Vec<String>) -> Result<Option<String>> {
        let (Some(source), Some(turn)) = (&self.name, checkpoints.pop()) else { return Ok(None) };
        let link = self.codex.link().await?;
        let config = super::params::config(&self.codex.flags);
        let params = json!({ "threadId": source, "lastTurnId": turn, "excludeTurns": true, "sandbox": "read-only", "config": config });
        let copy = match link.call::<Opened>("thread/fork", params).await {
            Err(fault) if super::driver::is_gone(&fault) => return Ok(None),
            forked => forked?.thread.id,
        };
        link.order("thread/unsubscribe", json!({ "threadId": copy })).await?;
        Ok(Some(copy))
    }
}
