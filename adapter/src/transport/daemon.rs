//! Asks after the server on a Unix socket.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use futures_util::{SinkExt, StreamExt};
use nix::unistd::Pid;
use serde::Deserialize;
use tokio::time::timeout;

use super::unix;

/// The App gives `daemon version` 2.5 s.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(2);
const INITIALIZE: &str = r#"{"id":1,"method":"initialize","params":{"clientInfo":{"name":"daemon","version":"1"}}}"#;

/// Only a locked pid file counts: a stale one may name some other process by now.
pub fn running_pid(socket: &Path) -> Option<Pid> {
    let file = File::open(unix::pid_file(socket)).ok()?;
    file.try_lock_shared().err()?;
    std::io::read_to_string(file).ok()?.trim().parse().ok().filter(|pid| *pid > 1).map(Pid::from_raw)
}

/// Asks the server itself, which may be another release or real Codex.
pub async fn version_of(socket: &Path) -> Result<String> {
    #[derive(Deserialize)]
    struct Response {
        result: Initialized,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Initialized {
        user_agent: String,
    }

    let ask = async {
        let (mut server, _) = tokio_tungstenite::client_async("ws://localhost/", unix::connect(socket).await?).await?;
        server.send(INITIALIZE.into()).await?;
        let Response { result } = serde_json::from_str(server.next().await.context("it hung up")??.to_text()?)?;
        let version = result.user_agent.split_once('/').and_then(|(_, rest)| rest.split(' ').next());
        version.map(String::from).context("it named no version")
    };
    timeout(ANSWER_TIMEOUT, ask).await.ok().context("it does not answer")?
}
