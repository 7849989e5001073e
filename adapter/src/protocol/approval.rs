//! The requests that we send to clients, and their answers.

use std::path::PathBuf;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::CommandAction;

#[derive(Serialize)]
pub struct ServerRequest {
    pub id: i64,
    #[serde(flatten)]
    pub ask: Ask,
}

#[derive(Serialize)]
#[serde(tag = "method", content = "params", rename_all_fields = "camelCase")]
pub enum Ask {
    #[serde(rename = "item/commandExecution/requestApproval")]
    Command {
        #[serde(flatten)]
        about: AskAbout,
        kind: &'static str,
        environment_id: &'static str,
        command: String,
        cwd: PathBuf,
        command_actions: [CommandAction; 1],
        available_decisions: [Decision; 4],
    },
    #[serde(rename = "item/fileChange/requestApproval")]
    FileChange {
        #[serde(flatten)]
        about: AskAbout,
        grant_root: (),
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AskAbout {
    pub thread_id: String,
    pub turn_id: String,
    pub item_id: String,
    pub started_at_ms: i64,
    pub reason: Option<String>,
}

#[derive(Deserialize)]
pub struct Answer {
    pub decision: Decision,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Decision {
    Accept,
    AcceptForSession,
    #[serde(skip_serializing)]
    AcceptWithExecpolicyAmendment(IgnoredAny),
    Decline,
    Cancel,
}
