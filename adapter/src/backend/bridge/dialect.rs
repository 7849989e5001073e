//! Each bridge's requests and answers.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ValueEnum;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::http;
use crate::settings::{HttpUrl, Runtime, Settings};
use crate::system::surrogates;

/// agentapi answers a message only once its screen reacts, which can take 17 s, and no read meanwhile.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_QUOTED_CHARS: usize = 300;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Bridge {
    #[value(alias = "channels")]
    AgentHttp,
    Agentapi,
}

#[derive(Clone)]
pub struct Endpoint {
    pub bridge: Bridge,
    pub url: HttpUrl,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Running,
    Stable,
}

#[derive(Clone, PartialEq, Deserialize)]
pub struct Entry {
    pub role: Role,
    pub content: String,
    /// Only agentapi's have it.
    #[serde(default)]
    pub time: String,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    User,
    #[serde(alias = "assistant")]
    Agent,
}

#[derive(PartialEq)]
pub enum Delivery {
    Taken,
    Busy,
}

impl Bridge {
    pub fn runtime(self) -> Runtime {
        match self {
            Self::AgentHttp => Runtime::AgentHttp,
            Self::Agentapi => Runtime::Agentapi,
        }
    }

    pub fn endpoint(self, settings: &Settings) -> Endpoint {
        let own = match self {
            Self::AgentHttp => &settings.agent_http_url,
            Self::Agentapi => &settings.agentapi_url,
        };
        Endpoint { bridge: self, url: settings.bridge_url.as_ref().unwrap_or(own).clone() }
    }

    pub fn folder(settings: &Settings) -> PathBuf {
        settings.home().join("bridges")
    }
}

impl Endpoint {
    /// The status comes first, so that the history of a stable bridge is complete.
    pub async fn read(&self) -> Result<(Status, Vec<Entry>)> {
        #[derive(Deserialize)]
        struct State {
            status: Status,
        }
        #[derive(Deserialize)]
        struct History {
            messages: Vec<Entry>,
        }

        let State { status } = self.get("/status").await?;
        let history = match self.bridge {
            Bridge::AgentHttp => self.get("/messages").await?,
            Bridge::Agentapi => self.get::<History>("/messages").await?.messages,
        };
        Ok((status, history))
    }

    pub async fn send(&self, text: &str) -> Result<Delivery> {
        self.post(match self.bridge {
            Bridge::AgentHttp => json!({ "content": text }),
            Bridge::Agentapi => json!({ "content": text, "type": "user" }),
        })
        .await
    }

    /// Not for agent-http, which would take it for a message.
    pub async fn press_escape(&self) -> Result<()> {
        self.post(json!({ "content": "\u{1b}", "type": "raw" })).await.map(drop)
    }

    async fn post(&self, message: Value) -> Result<Delivery> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Receipt {
            ok: bool,
            error: Option<String>,
            detail: Option<String>,
            errors: Option<Vec<Detail>>,
        }
        #[derive(Deserialize)]
        struct Detail {
            message: Option<String>,
        }

        let (status, body) = (http::exchange(&self.url, "/message", Some(message), ANSWER_TIMEOUT).await)
            .with_context(|| format!("{self} did not confirm the message. It may have it, so it was not sent again"))?;
        let Receipt { ok, error, detail, errors } = surrogates::parse(&body).unwrap_or_default();
        let details = errors.into_iter().flatten().filter_map(|detail| detail.message);
        let reason = error.into_iter().chain(detail).chain(details).collect::<Vec<_>>().join(": ");
        match status.as_u16() {
            200 if ok => Ok(Delivery::Taken),
            500 if reason.contains("waiting for user input") => Ok(Delivery::Busy),
            _ => bail!("{self} refused the message with HTTP {status}. {reason:.MAX_QUOTED_CHARS$}"),
        }
    }

    async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        let bridge = self.bridge;
        let (status, body) = (http::exchange(&self.url, path, None, ANSWER_TIMEOUT).await).map_err(|fault| {
            anyhow!("{self} does not answer: {fault:#}. `claude-codex mode start {bridge}` starts one.")
        })?;
        ensure!(status.is_success(), "{self} answered {path} with HTTP {status}.");
        surrogates::parse(&body)
            .map_err(|_| anyhow!("The server at {} is not {bridge}: its {path} has another form.", self.url))
    }
}

impl fmt::Display for Bridge {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.runtime().fmt(formatter)
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} at {}", self.bridge, self.url)
    }
}
