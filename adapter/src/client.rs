//! Connected clients. Everything for one client goes through one queue, so it arrives in the
//! order in which it was sent.

use std::collections::HashSet;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use serde::Serialize;
use tokio::sync::{Notify, mpsc};

use crate::protocol::{Notice, NotificationEnvelope, RequestId, Response, RpcError, RpcResult, now_ms};

/// A client that falls this far behind is disconnected, so that it holds up no turn.
const MAX_BACKLOG_BYTES: usize = 128 << 20;
/// What can wait, such as a command's output, waits while a client is this far behind.
const BEHIND_BYTES: usize = 1 << 20;

pub struct Client {
    identity: OnceLock<Identity>,
    queue: mpsc::UnboundedSender<String>,
    backlog: AtomicUsize,
    overrun: Notify,
    progress: Notify,
}

/// What a client said in `initialize`.
pub struct Identity {
    pub name: String,
    pub experimental: bool,
    pub opted_out: HashSet<String>,
}

impl Client {
    pub fn new() -> (Arc<Self>, Outbox) {
        let (queue, messages) = mpsc::unbounded_channel();
        let client = Arc::new(Self {
            identity: OnceLock::new(),
            queue,
            backlog: 0.into(),
            overrun: Notify::new(),
            progress: Notify::new(),
        });
        (client.clone(), Outbox { client, messages })
    }

    pub fn identity(&self) -> Option<&Identity> {
        self.identity.get()
    }

    /// Returns false if the client was initialized already.
    pub fn identify(&self, identity: Identity) -> bool {
        self.identity.set(identity).is_ok()
    }

    pub fn name(&self) -> &str {
        self.identity().map_or("", |identity| &identity.name)
    }

    pub fn is_desktop_app(&self) -> bool {
        matches!(self.name(), "codex_desktop" | "Codex Desktop")
    }

    pub fn is_connected(&self) -> bool {
        !self.queue.is_closed()
    }

    pub fn notify(&self, notification: &impl Notice) {
        let method = notification.method();
        let wants = |client: &Identity| {
            (client.experimental || !notification.is_experimental()) && !client.opted_out.contains(method)
        };
        if self.identity().is_some_and(wants) {
            self.send(&NotificationEnvelope { method, params: notification, emitted_at_ms: now_ms() });
        }
    }

    pub fn fail(&self, id: Option<&RequestId>, error: &RpcError) {
        self.send(&Response::Failure::<()> { id, error });
    }

    pub fn send(&self, message: &impl Serialize) {
        match serde_json::to_string(message) {
            Ok(text) => self.enqueue(text),
            Err(error) => tracing::error!(%error, "cannot encode a message"),
        }
    }

    fn enqueue(&self, text: String) {
        if self.backlog.fetch_add(text.len(), Relaxed) > MAX_BACKLOG_BYTES {
            self.overrun.notify_one();
        } else {
            // A closed queue means that the client has left, which is no fault of the sender.
            let _ = self.queue.send(text);
        }
    }

    /// Returns once the client has read nearly all that it was sent.
    pub async fn caught_up(&self) {
        loop {
            let progress = self.progress.notified();
            if self.backlog.load(Relaxed) < BEHIND_BYTES {
                return;
            }
            progress.await;
        }
    }

    /// Returns when the client has stopped reading for too long.
    pub async fn overrun(&self) {
        self.overrun.notified().await;
        tracing::warn!(client = self.name(), "disconnecting a client that stopped reading");
    }
}

/// The transport's end of a client's queue.
pub struct Outbox {
    client: Arc<Client>,
    messages: mpsc::UnboundedReceiver<String>,
}

impl Outbox {
    /// Waits for one message, and adds those that are ready with it.
    pub async fn next_batch(&mut self) -> Vec<String> {
        let mut batch = Vec::new();
        self.messages.recv_many(&mut batch, 1024).await;
        self.client.backlog.fetch_sub(batch.iter().map(String::len).sum(), Relaxed);
        self.client.progress.notify_waiters();
        batch
    }
}

/// The right to answer one request. Handlers that must notify after they reply take one.
pub struct Reply<T> {
    client: Arc<Client>,
    id: RequestId,
    result: PhantomData<fn(T)>,
}

/// Proof that a request was answered.
pub struct Replied(());

impl<T: Serialize> Reply<T> {
    pub fn new(client: Arc<Client>, id: RequestId) -> Self {
        Self { client, id, result: PhantomData }
    }

    pub fn send(self, result: &T) -> Replied {
        match serde_json::to_string(&Response::Success { id: &self.id, result }) {
            Ok(text) => self.client.enqueue(text),
            Err(error) => self.client.fail(Some(&self.id), &anyhow::Error::from(error).into()),
        }
        Replied(())
    }

    /// For an answer that may take as long as the client likes. Meanwhile the request holds no
    /// place in its lane, and does not keep its connection open.
    pub fn send_later(self, outcome: impl Future<Output = RpcResult<T>> + Send + 'static) -> Replied
    where
        T: 'static,
    {
        tokio::spawn(async move {
            match outcome.await {
                Ok(result) => _ = self.send(&result),
                Err(error) => self.client.fail(Some(&self.id), &error),
            }
        });
        Replied(())
    }
}

/// Some clients: all of them, or a thread's subscribers.
#[derive(Default)]
pub struct Audience(Mutex<Vec<Arc<Client>>>);

impl Audience {
    pub fn add(&self, client: &Arc<Client>) {
        self.remove(client);
        self.0.lock().push(client.clone());
    }

    /// Returns whether the client was in the audience.
    pub fn remove(&self, client: &Arc<Client>) -> bool {
        let mut clients = self.0.lock();
        let was_in = clients.iter().any(|other| Arc::ptr_eq(other, client));
        clients.retain(|other| other.is_connected() && !Arc::ptr_eq(other, client));
        was_in
    }

    pub fn is_empty(&self) -> bool {
        !self.0.lock().iter().any(|client| client.is_connected())
    }

    pub fn members(&self) -> Vec<Arc<Client>> {
        self.0.lock().clone()
    }

    pub fn has_desktop_app(&self) -> bool {
        self.0.lock().iter().any(|client| client.is_desktop_app())
    }

    pub fn notify(&self, notification: &impl Notice) {
        self.0.lock().iter().for_each(|client| client.notify(notification));
    }

    pub fn send(&self, message: &impl Serialize) {
        self.0.lock().iter().for_each(|client| client.send(message));
    }
}
