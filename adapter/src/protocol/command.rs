//! Commands as clients show them.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::ItemStatus;

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CommandExecution {
    pub command: String,
    pub cwd: PathBuf,
    /// Set for a command that may outlive its turn. It is the item's id.
    pub process_id: Option<String>,
    pub source: CommandSource,
    pub status: ItemStatus,
    /// The App shows this in place of `command`, so one action holds the whole line.
    pub command_actions: [CommandAction; 1],
    pub aggregated_output: Option<String>,
    pub exit_code: Option<i32>,
    pub duration_ms: Option<i64>,
}

impl CommandExecution {
    pub fn new(action: CommandAction, cwd: PathBuf) -> Self {
        Self {
            command: shell_invocation(action.line()),
            cwd,
            process_id: None,
            source: CommandSource::Agent,
            status: ItemStatus::InProgress,
            command_actions: [action],
            aggregated_output: None,
            exit_code: None,
            duration_ms: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum CommandSource {
    Agent,
    UserShell,
    /// The terminal client lists only these as background terminals.
    UnifiedExecStartup,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum CommandAction {
    Read { command: String, name: String, path: PathBuf },
    ListFiles { command: String, path: Option<String> },
    Search { command: String, query: Option<String>, path: Option<String> },
    Unknown { command: String },
}

impl CommandAction {
    pub fn read(command: String, path: PathBuf) -> Self {
        Self::Read { command, name: path.file_name().unwrap_or_default().to_string_lossy().into(), path }
    }

    pub fn line(&self) -> &str {
        match self {
            Self::Read { command, .. }
            | Self::ListFiles { command, .. }
            | Self::Search { command, .. }
            | Self::Unknown { command } => command,
        }
    }
}

pub const SHELL: &str = "/bin/bash";

/// A command line in the form that clients take apart again to show it.
pub fn shell_invocation(line: &str) -> String {
    shell_words(&[SHELL, "-c", line])
}

pub fn shell_words(words: &[&str]) -> String {
    shlex::Quoter::new().allow_nul(true).join(words.iter().copied()).expect("only a NUL can fail, and it is allowed")
}
