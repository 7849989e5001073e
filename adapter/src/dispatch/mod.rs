//! Turns a client's messages into calls of their handlers.

mod lanes;
mod method;
mod table;

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::FutureExt;
use serde_json::Value;
use tokio::sync::Semaphore;
use tracing::Instrument;

use crate::activity::Busy;
use crate::client::{Client, Outbox};
use crate::protocol::{Incoming, MAX_MESSAGE_BYTES, RequestId, RpcError, RpcResult};
use crate::services::Call;
use crate::thread::Hub;
use lanes::{Lanes, Ticket};
use method::Work;

/// Past this many unanswered requests, a connection is not read until one ends.
const MAX_OPEN_REQUESTS: u32 = 256;

#[derive(Clone)]
pub struct Server {
    pub hub: Arc<Hub>,
    lanes: Arc<Lanes>,
}

/// The reading side of one client.
pub struct Connection {
    call: Call,
    thread_lanes: Arc<Lanes>,
    own_lanes: Lanes,
    open_requests: Arc<Semaphore>,
    _busy: Busy,
}

impl Server {
    pub fn new(hub: Arc<Hub>) -> Self {
        Self { hub, lanes: Arc::default() }
    }

    pub fn connect(&self) -> (Connection, Outbox) {
        let (client, outbox) = Client::new();
        let connection = Connection {
            call: Call { hub: self.hub.clone(), client, host: Arc::default() },
            thread_lanes: self.lanes.clone(),
            own_lanes: Lanes::default(),
            open_requests: Arc::new(Semaphore::new(MAX_OPEN_REQUESTS as usize)),
            _busy: self.hub.activity.connect(),
        };
        (connection, outbox)
    }
}

impl Connection {
    /// As in Codex, what is not a request or an answer gets no reply.
    pub async fn receive(&self, message: &[u8]) {
        match serde_json::from_slice(message) {
            Ok(Incoming { id: Some(id), method: Some(method), params, .. }) => self.request(id, method, params).await,
            Ok(Incoming { id: Some(RequestId::Number(id)), result, error, .. })
                if result.is_some() || error.is_some() =>
            {
                self.call.hub.answer(id, result).await;
            }
            Ok(_) => {}
            Err(_) if message.is_empty() => {}
            Err(error) => self.refuse_unreadable(message, &error).await,
        }
    }

    /// Nobody is left waiting on a message that is too deeply nested, or has half of a surrogate pair.
    async fn refuse_unreadable(&self, message: &[u8], error: &serde_json::Error) {
        #[derive(serde::Deserialize)]
        struct Outline {
            id: RequestId,
            method: Option<String>,
        }
        match serde_json::from_slice(message) {
            Ok(Outline { id, method: Some(_) }) => {
                self.call.client.fail(Some(&id), &RpcError::invalid(format!("Invalid request: {error}")))
            }
            Ok(Outline { id: RequestId::Number(id), .. }) => self.call.hub.answer(id, None).await,
            // The error's own text can quote the message.
            _ => tracing::warn!(column = error.column(), "ignored a message that is not JSON-RPC"),
        }
    }

    pub fn refuse_oversized(&self) {
        let error =
            RpcError::invalid(format!("Invalid request: a message may be at most {} MiB", MAX_MESSAGE_BYTES >> 20));
        self.call.client.fail(None, &error);
    }

    /// Returns once every request so far has been answered.
    pub async fn settle(&self) {
        drop(self.open_requests.acquire_many(MAX_OPEN_REQUESTS).await);
    }

    /// Returns when the client has stopped reading for too long.
    pub async fn overrun(&self) {
        self.call.client.overrun().await;
    }

    async fn request(&self, id: RequestId, method: String, params: Option<Value>) {
        let Ok(permit) = self.open_requests.clone().acquire_owned().await else { return };
        let mut ticket = params.as_ref().and_then(|params| self.line_up(params));
        let work = self.admit(&id, &method, params);
        let client = self.call.client.clone();
        let task = async move {
            if let Some(ticket) = &mut ticket {
                ticket.wait().await;
            }
            let outcome = AssertUnwindSafe(async { work?.await }).catch_unwind().await;
            if let Err(error) = outcome.unwrap_or_else(|_| Err(anyhow::anyhow!("internal error").into())) {
                tracing::debug!(code = error.code, "failed");
                client.fail(Some(&id), &error);
            }
            drop(permit);
        };
        let task = task.instrument(tracing::debug_span!("request", method));
        // Until the handshake is over, each request decides how the next is treated.
        match self.call.client.identity() {
            None => task.await,
            Some(_) => drop(tokio::spawn(task)),
        }
    }

    /// Threads belong to the server. Processes, watches and searches belong to their connection.
    fn line_up(&self, params: &Value) -> Option<Ticket> {
        if let Some(thread) = params["threadId"].as_str() {
            return Some(self.thread_lanes.join(thread.to_ascii_lowercase()));
        }
        let lane_of = |field| Some(format!("{field} {}", params[field].as_str()?));
        let lane = ["processId", "processHandle", "watchId", "sessionId"].into_iter().find_map(lane_of)?;
        Some(self.own_lanes.join(lane))
    }

    /// Makes Codex's checks in Codex's order: the method, its params, the handshake, the gate.
    fn admit(&self, id: &RequestId, name: &str, params: Option<Value>) -> RpcResult<Work> {
        tracing::debug!(method = name, "request");
        let method = table::find(name)?;
        let experimental_use = method.experimental_use(params.as_ref());
        let work = (method.decode)(self.call.clone(), id.clone(), params)?;
        match (self.call.client.identity(), experimental_use) {
            (None, _) if name != "initialize" => Err(RpcError::invalid("Not initialized")),
            (Some(client), Some(what)) if !client.experimental => {
                Err(RpcError::invalid(format!("{what} requires experimentalApi capability")))
            }
            _ => Ok(work),
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let Call { hub, client, host } = self.call.clone();
        host.close();
        tokio::spawn(async move { hub.disconnect(client).await });
    }
}
