//! The things that a turn is made of.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Item {
    pub id: String,
    #[serde(flatten)]
    pub body: ItemBody,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ItemBody {
    UserMessage {
        client_id: Option<String>,
        content: Vec<UserInput>,
    },
    AgentMessage {
        text: String,
        phase: Option<Phase>,
        memory_citation: (),
    },
    /// One summary part: the App draws the first of several in bold, and never draws `content`.
    Reasoning {
        summary: Vec<String>,
        content: [(); 0],
    },
    CommandExecution(CommandExecution),
    FileChange {
        changes: Vec<FileChange>,
        status: ItemStatus,
    },
    McpToolCall(McpToolCall),
}

impl Item {
    pub fn agent_message(id: String, text: String, phase: Option<Phase>) -> Self {
        Self { id, body: ItemBody::AgentMessage { text, phase, memory_citation: () } }
    }

    pub fn reasoning(id: String, text: String) -> Self {
        let summary = if text.is_empty() { vec![] } else { vec![text] };
        Self { id, body: ItemBody::Reasoning { summary, content: [] } }
    }

    /// Records how long the item took, if it ran and is of a kind that says so.
    pub fn set_duration(&mut self, elapsed_ms: i64) {
        if let ItemBody::CommandExecution(CommandExecution { duration_ms, exit_code: Some(_), .. })
        | ItemBody::McpToolCall(McpToolCall { duration_ms, .. }) = &mut self.body
        {
            *duration_ms = Some(elapsed_ms);
        }
    }

    /// Records how the item ended, if it is of a kind that says so.
    pub fn set_status(&mut self, ending: ItemStatus) {
        match &mut self.body {
            ItemBody::CommandExecution(CommandExecution { status, .. }) | ItemBody::FileChange { status, .. } => {
                *status = ending;
            }
            // The protocol has no declined tool call.
            ItemBody::McpToolCall(call) if ending == ItemStatus::Declined => call.status = ItemStatus::Failed,
            ItemBody::McpToolCall(call) => call.status = ending,
            ItemBody::UserMessage { .. } | ItemBody::AgentMessage { .. } | ItemBody::Reasoning { .. } => {}
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Commentary,
    FinalAnswer,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ItemStatus {
    InProgress,
    Completed,
    Failed,
    Declined,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CommandExecution {
    pub command: String,
    pub cwd: PathBuf,
    pub process_id: (),
    pub source: CommandSource,
    pub status: ItemStatus,
    /// The App shows this in place of `command`, so one action holds the whole line.
    pub command_actions: [CommandAction; 1],
    pub aggregated_output: Option<String>,
    pub exit_code: Option<i32>,
    pub duration_ms: Option<i64>,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum CommandSource {
    Agent,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum CommandAction {
    Read { command: String, name: String, path: PathBuf },
    Unknown { command: String },
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct FileChange {
    pub path: PathBuf,
    pub kind: ChangeKind,
    /// The whole content of a new file, or hunks without a header.
    pub diff: String,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ChangeKind {
    Add,
    Update { move_path: () },
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct McpToolCall {
    pub server: String,
    pub tool: String,
    pub status: ItemStatus,
    pub arguments: Value,
    pub result: Option<McpResult>,
    pub error: Option<McpError>,
    pub duration_ms: Option<i64>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct McpResult {
    pub content: Vec<McpContent>,
    pub structured_content: (),
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum McpContent {
    Text { text: String },
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct McpError {
    pub message: String,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum UserInput {
    Text {
        text: String,
        /// Spans that only the client understands.
        #[serde(default)]
        text_elements: Vec<Value>,
    },
    Image {
        url: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        detail: Option<String>,
    },
    LocalImage {
        path: PathBuf,
        #[serde(skip_serializing_if = "Option::is_none")]
        detail: Option<String>,
    },
    Skill {
        name: String,
        path: String,
    },
    Mention {
        name: String,
        path: String,
    },
}

pub const SHELL: &str = "/bin/bash";

/// A command line in the form that clients take apart again to show it.
pub fn shell_invocation(line: &str) -> String {
    shell_words(&[SHELL, "-c", line])
}

pub fn shell_words(words: &[&str]) -> String {
    shlex::Quoter::new().allow_nul(true).join(words.iter().copied()).expect("only a NUL can fail, and it is allowed")
}
