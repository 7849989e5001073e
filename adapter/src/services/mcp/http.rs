//! An MCP server over streamable HTTP: each message is a POST, answered by JSON or by events.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::Value;
use ureq::http::{Request, Response, StatusCode};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use super::session::{Failure, Message};
use crate::protocol::MAX_MESSAGE_BYTES;
use crate::system::surrogates;

const SESSION_HEADER: &str = "mcp-session-id";

pub struct Link(Arc<Endpoint>);

/// Its methods wait for the network.
struct Endpoint {
    agent: Agent,
    url: String,
    headers: Mutex<BTreeMap<String, String>>,
}

impl Link {
    pub fn new(url: &str, headers: &BTreeMap<String, String>, timeout: Duration) -> Self {
        #[expect(deprecated, reason = "the other provider is a large C library, for post-quantum key exchange")]
        let ring = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(ring);
        // A redirect would take the headers, which hold credentials, to another host.
        let config = Agent::config_builder().tls_config(tls.build()).max_redirects(0).http_status_as_error(false);
        let agent = config.timeout_global(Some(timeout)).build().into();
        Self(Arc::new(Endpoint { agent, url: url.into(), headers: Mutex::new(headers.clone()) }))
    }

    /// Ends the handshake.
    pub async fn begin(&self, version: &str, notification: Value) -> Result<(), Failure> {
        self.0.headers.lock().insert("mcp-protocol-version".into(), version.into());
        self.blocking(move |endpoint| endpoint.send("POST", notification.to_string()).map(drop)).await
    }

    pub async fn ask(&self, id: u64, request: Value) -> Result<Message, Failure> {
        self.blocking(move |endpoint| endpoint.ask(id, &request)).await
    }

    /// The runtime would wait for one of its own blocking threads before the adapter could end.
    async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Endpoint) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        let (endpoint, (done, outcome)) = (self.0.clone(), tokio::sync::oneshot::channel());
        std::thread::Builder::new().spawn(move || drop(done.send(work(&endpoint)))).map_err(broken)?;
        outcome.await.map_err(broken)?
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        let endpoint = self.0.clone();
        if endpoint.headers.lock().contains_key(SESSION_HEADER) {
            // A courtesy: the server also ends a session that it hears no more of.
            let _ = std::thread::Builder::new().spawn(move || drop(endpoint.send("DELETE", String::new())));
        }
    }
}

impl Endpoint {
    fn send(&self, method: &str, body: String) -> Result<Response<Body>, Failure> {
        let request = Request::builder().method(method).uri(&self.url).header("content-type", "application/json");
        let request = request.header("accept", "application/json, text/event-stream");
        let request = self.headers.lock().iter().fold(request, |request, (name, value)| request.header(name, value));
        let response = self.agent.run(request.body(body).map_err(broken)?).map_err(|error| match error {
            // Its text quotes the URL, which may hold a key.
            ureq::Error::BadUri(_) => broken("its URL is not valid"),
            error => broken(error),
        })?;
        if let Some(session) = response.headers().get(SESSION_HEADER).and_then(|id| id.to_str().ok()) {
            self.headers.lock().insert(SESSION_HEADER.into(), session.into());
        }
        match response.status() {
            StatusCode::UNAUTHORIZED => Err(Failure::Unauthorized),
            status if status.is_success() => Ok(response),
            status => Err(broken(format!("the server answered HTTP {status}"))),
        }
    }

    fn ask(&self, id: u64, request: &Value) -> Result<Message, Failure> {
        let body = self.send("POST", request.to_string())?.into_body();
        let is_stream = body.mime_type() == Some("text/event-stream");
        let mut reader = BufReader::new(body.into_reader().take(MAX_MESSAGE_BYTES as u64));
        if !is_stream {
            let mut json = vec![];
            reader.read_to_end(&mut json).map_err(broken)?;
            return surrogates::parse(&json).map_err(|_| broken("the server's answer is not JSON-RPC"));
        }
        let mut data = String::new();
        for line in reader.lines() {
            let line = line.map_err(broken)?;
            if let Some(more) = line.strip_prefix("data:") {
                data.extend([more, "\n"]);
            } else if line.is_empty() {
                let Ok(message) = surrogates::parse::<Message>(std::mem::take(&mut data).as_bytes()) else { continue };
                if message.answers() == Some(id) {
                    return Ok(message);
                }
                message.reply().map(|reply| self.send("POST", reply.to_string())).transpose()?;
            }
        }
        Err(broken("the server's events ended without an answer"))
    }
}

fn broken(reason: impl ToString) -> Failure {
    Failure::Broken(reason.to_string())
}
