//! Loaded threads. Each has one task, which alone touches its state.

// The thread itself.
mod branching;
mod chat;
mod filing;
mod loading;
mod notices;
mod resume;

// A turn, from the user's message to its ending.
mod events;
mod items;
mod messages;
mod relayed;
mod turn;

// What a turn runs with.
mod abilities;
mod options;
mod routing;
mod settings;
mod setup;

// What the agent may do, and who is asked.
mod approvals;
mod auto_review;
mod limits;
mod requests;

// Features.
mod background;
mod goal;
mod queue;
mod review;
mod subagents;
mod tools;
mod user_commands;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::sync::atomic::AtomicI64;

use futures_util::future::{BoxFuture, FutureExt, join_all};
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::{mpsc, oneshot, watch};

use crate::activity::Activity;
use crate::backend::Backends;
use crate::client::{Audience, Client};
use crate::config::Config;
use crate::protocol::ThreadStatus;
use crate::sandbox::Sandbox;
use crate::settings::Settings;
use crate::store::{Extras, Store, ThreadRecord};
pub use background::Terminal;
pub use chat::Chat;
pub use messages::preview;
pub use settings::{apply_change, initial_settings};

const MAILBOX_SIZE: usize = 64;

/// The loaded threads, and what they share.
pub struct Hub {
    pub settings: Arc<Settings>,
    pub config: Config,
    pub store: Store,
    pub backends: Backends,
    pub sandbox: Sandbox,
    pub clients: Audience,
    pub activity: Activity,
    loaded: Mutex<BTreeMap<String, ThreadHandle>>,
    /// The thread that waits for each of our open requests.
    askers: Mutex<HashMap<i64, String>>,
    next_request: AtomicI64,
}

type Job = Box<dyn for<'a> FnOnce(&'a mut Chat) -> BoxFuture<'a, ()> + Send>;

#[derive(Clone)]
pub struct ThreadHandle {
    mailbox: mpsc::Sender<Job>,
    status: watch::Receiver<ThreadStatus>,
}

impl ThreadHandle {
    /// Runs a job on the thread's task. Returns `None` if the thread closed first.
    pub async fn run<T: Send + 'static>(
        &self,
        job: impl for<'a> FnOnce(&'a mut Chat) -> BoxFuture<'a, T> + Send + 'static,
    ) -> Option<T> {
        let (done, outcome) = oneshot::channel();
        let job: Job = Box::new(|chat| job(chat).map(|value| drop(done.send(value))).boxed());
        self.mailbox.send(job).await.ok()?;
        outcome.await.ok()
    }
}

impl Hub {
    pub fn new(settings: Settings, config: Config) -> Arc<Self> {
        let settings = Arc::new(settings);
        Arc::new(Self {
            store: Store::new(&settings.home(), settings.database_timeout),
            backends: Backends::new(settings.clone(), &config),
            sandbox: Sandbox::new(settings.clone()),
            settings,
            config,
            clients: Audience::default(),
            activity: Activity::default(),
            loaded: Mutex::default(),
            askers: Mutex::default(),
            next_request: AtomicI64::new(0),
        })
    }

    /// Starts a thread's task. A stored thread must have been claimed.
    pub fn load(self: &Arc<Self>, record: ThreadRecord, extras: Extras) -> ThreadHandle {
        let (mailbox, jobs) = mpsc::channel(MAILBOX_SIZE);
        let (status, status_view) = watch::channel(ThreadStatus::Idle);
        let handle = ThreadHandle { mailbox, status: status_view };
        self.loaded.lock().insert(record.id.clone(), handle.clone());
        tokio::spawn(Chat::new(self.clone(), record, extras, status).run(jobs));
        handle
    }

    /// Runs a job on a thread's task. Returns `None` if the thread is not loaded.
    pub async fn with_thread<T: Send + 'static>(
        &self,
        id: &str,
        job: impl for<'a> FnOnce(&'a mut Chat) -> BoxFuture<'a, T> + Send + 'static,
    ) -> Option<T> {
        let handle = self.loaded.lock().get(id).cloned()?;
        handle.run(job).await
    }

    pub fn status(&self, id: &str) -> ThreadStatus {
        self.loaded.lock().get(id).map_or(ThreadStatus::NotLoaded, |thread| thread.status.borrow().clone())
    }

    /// Returns once a thread's status is as wanted, or the thread is not loaded.
    async fn reaches(&self, id: &str, is_wanted: fn(&ThreadStatus) -> bool) {
        let Some(mut status) = self.loaded.lock().get(id).map(|thread| thread.status.clone()) else { return };
        let _ = status.wait_for(is_wanted).await;
    }

    /// Oldest first, since ids sort by time.
    pub fn loaded_ids(&self) -> Vec<String> {
        self.loaded.lock().keys().cloned().collect()
    }

    /// Takes a client's answer to one of our requests: its result, or `None` for an error.
    pub async fn answer(&self, request: i64, result: Option<Value>) {
        let Some(thread) = self.askers.lock().get(&request).cloned() else { return };
        self.with_thread(&thread, move |chat| chat.answer(request, result).boxed()).await;
    }

    pub async fn disconnect(&self, client: Arc<Client>) {
        self.clients.remove(&client);
        for id in self.loaded_ids() {
            let client = client.clone();
            self.with_thread(&id, |chat| chat.unsubscribe(client)).await;
        }
    }

    pub async fn close_all(&self) {
        let ids = self.loaded_ids();
        join_all(ids.iter().map(|id| self.with_thread(id, Chat::close))).await;
    }
}
