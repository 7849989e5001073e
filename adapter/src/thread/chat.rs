//! A loaded thread's state, and the loop that owns it.

use std::collections::{HashMap, HashSet};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use futures_util::future::{BoxFuture, FutureExt};
use parking_lot::Mutex;
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep_until};

use super::goal::Pursuit;
use super::requests::OpenRequest;
use super::subagents::{Agents, Relay};
use super::turn::ActiveTurn;
use super::{Hub, Job};
use crate::activity::Busy;
use crate::backend::Backend;
use crate::client::{Audience, Client, Replied, Reply};
use crate::config::InFolder;
use crate::policy::{Action, Place};
use crate::protocol::*;
use crate::store::{Database, Extras, ThreadRecord};
use crate::system::child::Controls;

/// How long a thread stays loaded with no subscriber and no work, as in Codex.
const UNLOAD_AFTER: Duration = Duration::from_mins(1);
/// How much streamed text a crash can lose.
const SAVE_EVERY: Duration = Duration::from_millis(200);

pub struct Chat {
    pub(super) hub: Arc<Hub>,
    pub(super) record: ThreadRecord,
    pub(super) extras: Extras,
    pub(super) backend: Box<dyn Backend>,
    pub(super) subscribers: Audience,
    pub(super) turn: Option<ActiveTurn>,
    /// Turns that have ended, and have commands in the background.
    pub(super) lingering: Vec<ActiveTurn>,
    pub(super) requests: Vec<OpenRequest>,
    pub(super) agents: Agents,
    pub(super) pursuit: Pursuit,
    /// Set when a turn did not finish, until the user says to go on.
    pub(super) queue_is_held: bool,
    /// By their items.
    pub(super) user_commands: HashMap<String, Controls>,
    /// How many questions the client is asking on its own.
    pub(super) elicitations: u32,
    /// Shared with the thread's subagents.
    pub(super) approved_for_session: Arc<Mutex<HashSet<(Action, Place)>>>,
    /// What the agent's reviewer has blocked, by the id of each review.
    pub(super) denials: Vec<(String, Action)>,
    /// The configuration as of the last turn's start, or why it cannot be read.
    pub(super) folder: Result<InFolder, String>,
    /// The notices about the sandbox that the user has had.
    pub(super) explained: HashSet<String>,
    pub(super) status: watch::Sender<ThreadStatus>,
    /// Whether `record.state` differs from what is stored.
    pub(super) state_changed: bool,
    pub(super) extras_changed: bool,
    save_at: Option<Instant>,
    unload_at: Option<Instant>,
    busy: Option<Busy>,
    save_failed: bool,
    closed: bool,
}

impl Chat {
    pub(super) fn new(
        hub: Arc<Hub>,
        record: ThreadRecord,
        extras: Extras,
        status: watch::Sender<ThreadStatus>,
    ) -> Self {
        Self {
            backend: match record.state.parent {
                Some(_) => Box::new(Relay::default()),
                None => hub.backends.open(record.state.runtime, record.state.session.clone()),
            },
            // A stored queue was left by a turn that did not finish.
            queue_is_held: !extras.queue.is_empty(),
            extras_changed: record.key.is_none(),
            hub,
            record,
            extras,
            subscribers: Audience::default(),
            turn: None,
            lingering: vec![],
            requests: vec![],
            agents: Agents::default(),
            pursuit: Pursuit::default(),
            user_commands: HashMap::new(),
            elicitations: 0,
            approved_for_session: Arc::default(),
            denials: vec![],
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
        // One timer serves every round, since setting one costs as much as a delta.
        let mut timer = pin!(sleep_until(Instant::now()));
        while !self.closed {
            while let Some(event) = self.backend.next_event() {
                self.on_event(event).await;
            }
            if self.turn.is_none() && (self.advance_queue().await || self.advance_goal().await) {
                continue;
            }
            self.note_activity();
            let alarm = self.save_at.or(self.unload_at);
            if let Some(time) = alarm.filter(|time| *time != timer.deadline()) {
                timer.as_mut().reset(time);
            }
            tokio::select! {
                biased;
                Some(job) = jobs.recv() => job(&mut self).await,
                () = &mut timer, if alarm.is_some() => match self.save_at {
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
        let working = self.turn.is_some()
            || !self.lingering.is_empty()
            || self.agents.any_working()
            || self.backend.has_background_work();
        self.busy = working.then(|| self.busy.take().unwrap_or_else(|| self.hub.activity.begin()));
        let unused = !working && self.subscribers.is_empty();
        self.unload_at = unused.then(|| self.unload_at.unwrap_or_else(|| Instant::now() + UNLOAD_AFTER));
    }

    /// Answers `thread/start` or `thread/fork`.
    pub async fn open(
        &mut self,
        client: Arc<Client>,
        turns: Vec<Turn>,
        reply: Reply<ThreadStartResponse>,
        notices: Vec<String>,
    ) -> Replied {
        self.subscribers.add(&client);
        let mut opened = self.describe_opened(ThreadStatus::Idle);
        opened.thread.turns = turns;
        let replied = reply.send(&opened);
        if !opened.thread.turns.is_empty() {
            self.usage_notification().inspect(|notification| client.notify(notification));
        }
        self.announce_thread();
        notices.iter().for_each(|notice| self.warn(notice));
        self.repeat_notices(&client);
        self.prepare().await;
        replied
    }

    pub(super) fn announce_thread(&self) {
        self.hub
            .clients
            .notify(&Notification::ThreadStarted { thread: &self.record.clone().describe(ThreadStatus::Idle) });
    }

    pub(super) async fn prepare(&mut self) {
        if self.turn.is_some() || self.record.state.parent.is_some() {
            return;
        }
        // Spawning takes a moment, so the reply goes out first.
        tokio::task::yield_now().await;
        // The turn will meet the same failure, and report it.
        let Ok(options) = self.turn_options(None).await else { return };
        // A helper's process needs the schema, which comes only with its turn.
        if !options.answer_only {
            self.backend.prepare(&options);
        }
    }

    /// Also from the thread's subagents. Returns whether the client was subscribed.
    pub fn unsubscribe(&mut self, client: Arc<Client>) -> BoxFuture<'_, bool> {
        let was_in = self.subscribers.remove(&client);
        self.with_children(move |child| child.unsubscribe(client.clone()).map(drop).boxed())
            .map(move |()| was_in)
            .boxed()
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

    /// Ends the backend's process, and all that ran in it.
    pub(super) async fn stop_backend(&mut self) {
        self.backend.stop().await;
        self.lose_background_work().await;
    }

    /// Ends the thread's work and its task, and those of its subagents.
    pub fn close(&mut self) -> BoxFuture<'_, ()> {
        Box::pin(async {
            if self.turn.is_some() {
                let outcome = self.stop_turn().await;
                self.end_turn(outcome).await;
            }
            self.stop_user_commands().await;
            self.stop_backend().await;
            self.with_children(Chat::close).await;
            self.let_go().await;
        })
    }

    async fn let_go(&mut self) {
        self.bounds().inspect(|bounds| self.hub.sandbox.sweep(bounds));
        self.snapshot().await;
        if let Some(key) = self.record.key {
            let released = self.hub.store.run(move |database| database.release(key)).await;
            released.unwrap_or_else(|error| tracing::warn!("{error}"));
        } else if let Some(session) = &self.record.state.session {
            self.hub.backends.forget(self.record.state.runtime, session);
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

    pub(super) fn save_soon(&mut self) {
        self.save_at.get_or_insert_with(|| Instant::now() + SAVE_EVERY);
    }

    /// Writes whatever has changed. What it fails to write is tried again with the next save.
    pub(super) async fn save(&mut self) -> Result<()> {
        self.save_at = None;
        // As in Codex, a thread is kept from its first turn on.
        let is_kept = !self.record.state.ephemeral && (self.record.key.is_some() || self.turn.is_some());
        if is_kept {
            let running = self.turn.iter().map(|turn| turn.items.unsaved(&turn.head, Some(self.bookmark(turn))));
            let turns: Vec<_> =
                self.lingering.iter().map(|turn| turn.items.unsaved(&turn.head, None)).chain(running).collect();
            let (record, state_changed, extras) =
                (self.record.clone(), self.state_changed, self.extras_changed.then(|| self.extras.clone()));
            let write = move |database: &mut Database| {
                let key = record.key.filter(|_| !state_changed).map_or_else(|| database.save_thread(&record), Ok)?;
                extras.map_or(Ok(()), |extras| database.save_extras(key, &extras))?;
                turns.iter().try_for_each(|turn| database.save_turn(key, turn)).map(|()| key)
            };
            self.record.key = Some(self.hub.store.run(|database| database.atomically(write)).await?);
            (self.state_changed, self.extras_changed) = (false, false);
        }
        self.turn.iter_mut().chain(&mut self.lingering).for_each(|turn| turn.items.mark_saved());
        Ok(())
    }

    /// Makes a change that a reply will promise. If it cannot be stored, it is undone.
    pub(super) async fn change_extras(&mut self, change: impl FnOnce(&mut Extras)) -> Result<()> {
        let before = self.extras.clone();
        change(&mut self.extras);
        self.extras_changed = true;
        self.save().await.inspect_err(|_| self.extras = before)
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
