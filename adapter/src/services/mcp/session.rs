//! One connection to an MCP server, over either transport.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::shapes::Greeting;
use super::{http, stdio};
use crate::protocol::RpcError;
use crate::settings::Settings;
use crate::setup::mcp::{Server, Transport};

const PROTOCOL_VERSION: &str = "2025-06-18";

pub struct Session {
    link: Link,
    next_id: AtomicU64,
    pub greeting: Greeting,
}

enum Link {
    Stdio(stdio::Link),
    Http(http::Link),
}

pub enum Failure {
    Unstarted(String),
    Unauthorized,
    Broken(String),
    /// The server's own answer. The connection is still good.
    Refused(Refusal),
}

#[derive(Deserialize)]
pub struct Refusal {
    code: i32,
    message: String,
}

/// Any message from a server.
#[derive(Deserialize)]
pub struct Message {
    #[serde(default)]
    pub id: Value,
    pub method: Option<String>,
    #[serde(default)]
    result: Value,
    error: Option<Refusal>,
}

impl Message {
    /// The id of the request that it answers.
    pub fn answers(&self) -> Option<u64> {
        self.id.as_u64().filter(|_| self.method.is_none())
    }

    /// What a server's own request gets. We announce no capability, so only `ping` is due an answer.
    pub fn reply(&self) -> Option<Value> {
        match self.method.as_deref().filter(|_| !self.id.is_null())? {
            "ping" => Some(json!({ "jsonrpc": "2.0", "id": self.id, "result": {} })),
            _ => Some(
                json!({ "jsonrpc": "2.0", "id": self.id, "error": { "code": -32601, "message": "Method not found" } }),
            ),
        }
    }
}

impl Session {
    pub async fn open(server: &Server, settings: &Settings) -> Result<Self, Failure> {
        Self::greet(server, settings).await.map_err(|failure| match failure {
            Failure::Broken(reason) | Failure::Refused(Refusal { message: reason, .. }) => Failure::Unstarted(reason),
            failure => failure,
        })
    }

    async fn greet(server: &Server, settings: &Settings) -> Result<Self, Failure> {
        let link = match &server.transport {
            Transport::Stdio { command, args, env, cwd } => {
                let argv = [std::slice::from_ref(command), args].concat();
                Link::Stdio(stdio::Link::start(argv, env, cwd.clone().unwrap_or_default(), settings)?)
            }
            Transport::Remote { r#type, url, headers } if r#type.ends_with("http") => {
                Link::Http(http::Link::new(url, headers, settings.mcp_timeout))
            }
            Transport::Remote { r#type, .. } => {
                return Err(Failure::Broken(format!("only Claude Code itself can reach a server of type `{type}`")));
            }
        };
        let mut session = Self { link, next_id: 1.into(), greeting: Greeting::default() };
        let client = json!({ "name": "claude-codex", "version": env!("CARGO_PKG_VERSION") });
        let hello = json!({ "protocolVersion": PROTOCOL_VERSION, "capabilities": {}, "clientInfo": client });
        session.greeting = session.request("initialize", hello).await?;
        let done = json!({ "jsonrpc": "2.0", "method": "notifications/initialized" });
        match &session.link {
            Link::Stdio(link) => link.send(&done)?,
            Link::Http(link) => link.begin(&session.greeting.protocol_version, done).await?,
        }
        Ok(session)
    }

    pub fn is_open(&self) -> bool {
        !matches!(&self.link, Link::Stdio(link) if link.has_ended())
    }

    pub async fn request<T: DeserializeOwned>(&self, method: &str, params: Value) -> Result<T, Failure> {
        let id = self.next_id.fetch_add(1, Relaxed);
        let request = json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params });
        let answer = match &self.link {
            Link::Stdio(link) => link.ask(id, &request).await?,
            Link::Http(link) => link.ask(id, request).await?,
        };
        match answer.error {
            Some(refusal) => Err(Failure::Refused(refusal)),
            None => decode(method, answer.result),
        }
    }

    /// Every page of a list, whose entries are in `field`. The time limit ends one that never does.
    pub async fn list<T: DeserializeOwned>(&self, method: &str, field: &str) -> Result<Vec<T>, Failure> {
        const MAX_ENTRIES: usize = 10_000;
        let (mut all, mut params) = (Vec::new(), json!({}));
        while all.len() < MAX_ENTRIES {
            let mut page: crate::config::Table = self.request(method, params).await?;
            all.extend(decode::<Vec<T>>(method, page.remove(field).unwrap_or_default())?);
            let Some(cursor) = page.remove("nextCursor").filter(Value::is_string) else { return Ok(all) };
            params = json!({ "cursor": cursor });
        }
        Err(Failure::Broken(format!("the server lists more than {MAX_ENTRIES} {field}")))
    }
}

fn decode<T: DeserializeOwned>(method: &str, result: Value) -> Result<T, Failure> {
    serde_json::from_value(result)
        .map_err(|error| Failure::Broken(format!("the server's answer to {method} is not valid: {error}")))
}

impl Failure {
    pub fn reason(self) -> String {
        match self {
            Self::Unstarted(reason) => format!("MCP startup failed: {reason}"),
            Self::Unauthorized => "the server wants a login or another token (HTTP 401)".into(),
            Self::Broken(reason) | Self::Refused(Refusal { message: reason, .. }) => reason,
        }
    }
}

impl From<Failure> for RpcError {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Refused(Refusal { code, message }) => Self { code, ..Self::internal(message) },
            Failure::Unstarted(_) => Self::internal(format!("failed to get client: {}", failure.reason())),
            _ => Self::internal(failure.reason()),
        }
    }
}
