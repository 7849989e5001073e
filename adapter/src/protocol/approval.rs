//! The requests that we send to clients, and their answers.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{CommandAction, ElicitationForm, LOCAL_ENVIRONMENT, UserQuestion, shell_invocation};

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
        proposed_execpolicy_amendment: Option<Vec<String>>,
        available_decisions: Vec<Decision>,
    },
    #[serde(rename = "item/fileChange/requestApproval")]
    FileChange {
        #[serde(flatten)]
        about: AskAbout,
        grant_root: (),
    },
    #[serde(rename = "mcpServer/elicitation/request")]
    Elicitation {
        thread_id: String,
        turn_id: Option<String>,
        server_name: String,
        #[serde(flatten)]
        form: ElicitationForm,
        #[serde(rename = "_meta")]
        meta: Option<ToolApproval>,
    },
    #[serde(rename = "item/tool/requestUserInput")]
    Questions { thread_id: String, turn_id: String, item_id: String, is_blocking: bool, questions: Vec<UserQuestion> },
    #[serde(rename = "item/tool/call")]
    Tool {
        thread_id: String,
        turn_id: String,
        call_id: String,
        namespace: Option<String>,
        tool: String,
        arguments: Value,
    },
    #[serde(untagged)]
    Relayed { method: String, params: Value },
}

impl Ask {
    /// `proposal` is the rule that "always allow" would save.
    pub fn command(about: AskAbout, line: String, cwd: PathBuf, proposal: Option<Vec<String>>) -> Self {
        let lasting = match proposal.clone() {
            Some(execpolicy_amendment) => Decision::AcceptWithExecpolicyAmendment { execpolicy_amendment },
            None => Decision::AcceptForSession,
        };
        Self::Command {
            about,
            kind: "command",
            environment_id: LOCAL_ENVIRONMENT,
            command: shell_invocation(&line),
            cwd,
            command_actions: [CommandAction::Unknown { command: line }],
            proposed_execpolicy_amendment: proposal,
            available_decisions: vec![Decision::Accept, lasting, Decision::Cancel],
        }
    }

    pub fn mcp_tool(about: AskAbout, server: &str, tool: &str, tool_params: Value) -> Self {
        Self::Elicitation {
            thread_id: about.thread_id,
            turn_id: Some(about.turn_id),
            server_name: server.into(),
            form: ElicitationForm::new(format!("Allow the {server} MCP server to run tool \"{tool}\"?"), None),
            meta: Some(ToolApproval {
                codex_approval_kind: "mcp_tool_call",
                persist: "session",
                tool_params,
                reason: about.reason,
            }),
        }
    }
}

/// Makes clients draw an elicitation as the approval of a tool call.
#[derive(Serialize)]
pub struct ToolApproval {
    codex_approval_kind: &'static str,
    persist: &'static str,
    tool_params: Value,
    reason: Option<String>,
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
#[serde(untagged)]
pub enum Answer {
    Approval {
        decision: Decision,
    },
    Elicitation {
        action: Decision,
        #[serde(rename = "_meta")]
        meta: Option<AnswerMeta>,
    },
}

#[derive(Deserialize)]
pub struct AnswerMeta {
    persist: Option<String>,
}

impl Answer {
    pub fn decision(self) -> Decision {
        match self {
            Self::Elicitation { action: Decision::Accept, meta: Some(AnswerMeta { persist: Some(_) }) } => {
                Decision::AcceptForSession
            }
            Self::Approval { decision } | Self::Elicitation { action: decision, .. } => decision,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Decision {
    Accept,
    AcceptForSession,
    AcceptWithExecpolicyAmendment { execpolicy_amendment: Vec<String> },
    Decline,
    Cancel,
}
