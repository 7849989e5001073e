//! A loaded thread's state, and the loop that owns it.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep_until};

use super::turn::ActiveTurn;
use super::{Hub, Job};
use crate::activity::Busy;
use crate::backend::Backend;
use crate::client::{Audience, Client, Replied, Reply};
use crate::config::InFolder;
use crate::policy::{Action, Place};
use crate::protocol::*;
use crate::store::ThreadRecord;

/// How long a thread stays loaded with no subscriber and no work, as in Codex.
const UNLOAD_AFTER: Duration = Duration::from_secs(60);
/// How much streamed text a crash can lose.
const SAVE_EVERY: Duration = Duration::from_millis(200);

pub struct Chat {
    pub(super) hub: Arc<Hub>,
    pub(super) record: ThreadRecord,
    pub(super) backend: Box<dyn Backend>,
    pub(super) subscribers: Audience,
    pub(super) turn: Option<ActiveTurn>,
    pub(super) approved_for_session: HashSet<(Action, Place)>,
    /// The configuration as of the last turn's start, or why it cannot be read.
    pub(super) folder: Result<InFolder, String>,
    /// The notices about the sandbox that the user has had.
    pub(super) explained: HashSet<String>,
    pub(super) status: watch::Sender<ThreadStatus>,
    /// Whether `record.state` differs from what is stored.
    pub(super) state_changed: bool,
    save_at: Option<Instant>,
    unload_at: Option<Instant>,
    busy: Option<Busy>,
    save_failed: bool,
    closed: bool,
}

impl Chat {
    pub(super) fn new(hub: Arc<Hub>, record: ThreadRecord, status: watch::Sender<ThreadStatus>) -> Self {
        Self {
            backend: hub.claude.open(record.state.session.clone()),
            hub,
            record,
            subscribers: Audience::default(),
            turn: None,
            approved_for_session: HashSet::new(),
            folder: Err("the configuration has not been read".into()),
            explained: HashSet::new(),
            status,
            state_changed: false,
            save_at: None,
            unload_at: None,
            busy: None,
            save_failed: false,
            closed: false,
        }
    }

    pub(super) async fn run(mut self, mut jobs: mpsc::Receiver<Job>) {
        while !self.closed {
            while let Some(event) = self.backend.next_event() {
                self.on_event(event).await;
            }
            self.note_activity();
            let alarm = self.save_at.or(self.unload_at);
            tokio::select! {
                biased;
                Some(job) = jobs.recv() => job(&mut self).await,
                () = ring_at(alarm) => match self.save_at {
                    Some(_) => self.save_or_warn().await,
                    None => self.unload().await,
                },
                () = self.backend.wait() => {}
            }
            // Buffered output never waits, and would keep the clients' writers from running.
            tokio::task::coop::consume_budget().await;
        }
    }

    fn note_activity(&mut self) {
        let working = self.turn.is_some() || self.backend.has_background_work();
        self.busy = working.then(|| self.busy.take().unwrap_or_else(|| self.hub.activity.begin()));
        let unused = !working && self.subscribers.is_empty();
        self.unload_at = unused.then(|| self.unload_at.unwrap_or_else(|| Instant::now() + UNLOAD_AFTER));
    }

    /// Answers `thread/start`.
    pub async fn open(
        &mut self,
        client: Arc<Client>,
        reply: Reply<ThreadStartResponse>,
        notices: Vec<String>,
    ) -> Replied {
        self.subscribers.add(&client);
        let opened = self.describe_opened(ThreadStatus::Idle);
        let replied = reply.send(&opened);
        self.hub.clients.notify(&Notification::ThreadStarted { thread: &opened.thread });
        notices.iter().for_each(|notice| self.warn(notice));
        self.prepare().await;
        replied
    }

    pub(super) async fn prepare(&mut self) {
        // Spawning takes a moment, so the reply goes out first.
        tokio::task::yield_now().await;
        // The turn will meet the same failure, and report it.
        let Ok(options) = self.turn_options(None).await else { return };
        // A helper's process needs the schema, which comes only with its turn.
        if !options.answer_only {
            self.backend.prepare(&options).await;
        }
    }

    pub fn unsubscribe(&mut self, client: &Arc<Client>) -> bool {
        self.subscribers.remove(client)
    }

    pub fn record(&mut self) -> &mut ThreadRecord {
        &mut self.record
    }

    /// The thread as it is now, with the store brought up to date.
    pub async fn snapshot(&mut self) -> ThreadRecord {
        if self.save_at.is_some() {
            self.save_or_warn().await;
        }
        self.record.clone()
    }

    async fn unload(&mut self) {
        self.close().await;
        self.hub.clients.notify(&Notification::Closed { thread_id: &self.record.id });
    }

    /// Ends the thread's work and its task.
    pub async fn close(&mut self) {
        if self.turn.is_some() {
            let outcome = self.stop_turn().await;
            self.end_turn(outcome).await;
        }
        self.backend.stop().await;
        self.bounds().inspect(|bounds| self.hub.sandbox.sweep(bounds));
        self.snapshot().await;
        if let Some(key) = self.record.key {
            let released = self.hub.store.run(move |database| database.release(key)).await;
            released.unwrap_or_else(|error| tracing::warn!("{error}"));
        } else if let Some(session) = &self.record.state.session {
            self.hub.claude.forget(session);
        }
        self.hub.loaded.lock().remove(&self.record.id);
        self.set_status(ThreadStatus::NotLoaded);
        self.closed = true;
    }

    pub(super) fn set_status(&self, status: ThreadStatus) {
        if self.status.send_replace(status.clone()) != status {
            self.hub.clients.notify(&Notification::StatusChanged { thread_id: &self.record.id, status: &status });
        }
    }

    pub(super) fn warn(&self, message: &str) {
        self.subscribers.notify(&Notification::Warning { thread_id: &self.record.id, message });
    }

    pub(super) fn save_soon(&mut self) {
        self.save_at.get_or_insert_with(|| Instant::now() + SAVE_EVERY);
    }

    /// Writes whatever has changed. What it fails to write is tried again with the next save.
    pub(super) async fn save(&mut self) -> Result<()> {
        self.save_at = None;
        let turn = self.turn.as_mut().map(|turn| (turn.head.clone(), turn.items.unsaved()));
        // As in Codex, a thread is kept from its first turn on.
        let is_kept = !self.record.state.ephemeral && (self.record.key.is_some() || turn.is_some());
        if is_kept {
            let (record, state_changed) = (self.record.clone(), self.state_changed);
            let write = move |database: &mut crate::store::Database| {
                let key = record.key.filter(|_| !state_changed).map_or_else(|| database.save_thread(&record), Ok)?;
                turn.map_or(Ok(()), |(head, items)| database.save_turn(key, &head, &items)).map(|()| key)
            };
            self.record.key = Some(self.hub.store.run(|database| database.atomically(write)).await?);
            self.state_changed = false;
        }
        if let Some(turn) = &mut self.turn {
            turn.items.mark_saved();
        }
        Ok(())
    }

    /// A turn goes on when its history cannot be written, and the user is told once.
    pub(super) async fn save_or_warn(&mut self) {
        let outcome = self.save().await;
        if let (Err(error), false) = (&outcome, self.save_failed) {
            tracing::error!("{error}");
            self.warn(&format!("This chat is not being saved: {error}"));
        }
        self.save_failed = outcome.is_err();
    }
}

async fn ring_at(time: Option<Instant>) {
    match time {
        Some(time) => sleep_until(time).await,
        None => std::future::pending().await,
    }
}
