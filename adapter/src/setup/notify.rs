//! The program that Codex's `notify` names, which hears of each completed turn.

use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;
use tokio::process::Command;

use super::Sources;
use super::sources::decode;
use crate::activity::Busy;

const TIME_LIMIT: Duration = Duration::from_secs(30);

#[derive(Serialize)]
#[serde(tag = "type", rename = "agent-turn-complete", rename_all = "kebab-case")]
pub struct TurnEnded<'a> {
    pub thread_id: &'a str,
    pub turn_id: &'a str,
    pub cwd: &'a Path,
    pub client: &'a str,
    pub input_messages: &'a [String],
    pub last_assistant_message: Option<&'a str>,
}

/// Starts it, with the event as its last argument. `busy` keeps an idle server from ending under it.
pub fn run(sources: &Sources, event: &TurnEnded, busy: Busy) -> Result<()> {
    let words: Option<Vec<String>> = decode(&sources.user["notify"])?;
    let Some([program, arguments @ ..]) = words.as_deref() else { return Ok(()) };
    let mut command = Command::new(program);
    command.args(arguments).arg(serde_json::to_string(event)?).env_clear().envs(sources.settings.environment.iter());
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    tokio::spawn(async move {
        if tokio::time::timeout(TIME_LIMIT, child.wait()).await.is_err() {
            // It fails only if the program has just ended.
            let _ = child.kill().await;
        }
        drop(busy);
    });
    Ok(())
}
