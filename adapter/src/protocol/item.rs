//! The things that a turn is made of.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{ClientToolCall, CollabCall, CommandExecution, McpToolCall, SubagentActivity, ToolOutput, new_id};

/// At the end of an answer, this keeps the App from notifying the user. Other clients would print it.
pub const QUIET_MARK: &str =
    "<heartbeat><decision>DONT_NOTIFY</decision><message>Background work goes on.</message></heartbeat>";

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
        #[serde(default)]
        memory_citation: Value,
        /// The other fields of a message that Codex wrote.
        #[serde(flatten)]
        rest: Map<String, Value>,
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
    DynamicToolCall(ClientToolCall),
    FunctionCallOutput(ToolOutput),
    CollabAgentToolCall(CollabCall),
    SubAgentActivity(SubagentActivity),
    Plan {
        text: String,
    },
    ImageView {
        path: PathBuf,
    },
    WebSearch {
        query: String,
        action: WebAction,
    },
    ContextCompaction {},
    EnteredReviewMode {
        review: String,
    },
    ExitedReviewMode {
        review: String,
    },
    /// An item of any type, as Codex wrote it.
    #[serde(untagged)]
    Whole(Map<String, Value>),
}

impl Item {
    pub fn new(body: ItemBody) -> Self {
        Self { id: new_id(), body }
    }

    pub fn user_text(text: String) -> Self {
        Self::new(ItemBody::UserMessage { client_id: None, content: vec![UserInput::text(text)] })
    }

    pub fn agent_message(id: String, text: String, phase: Option<Phase>) -> Self {
        Self { id, body: ItemBody::AgentMessage { text, phase, memory_citation: Value::Null, rest: Map::new() } }
    }

    pub fn reasoning(id: String, text: String) -> Self {
        let summary = if text.is_empty() { vec![] } else { vec![text] };
        Self { id, body: ItemBody::Reasoning { summary, content: [] } }
    }

    /// Records how long the item took, if it ran and is of a kind that says so.
    pub fn set_duration(&mut self, elapsed_ms: i64) {
        if let ItemBody::CommandExecution(CommandExecution { duration_ms, exit_code: Some(_), .. })
        | ItemBody::DynamicToolCall(ClientToolCall { duration_ms, .. })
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
            ItemBody::McpToolCall(McpToolCall { status, .. })
            | ItemBody::DynamicToolCall(ClientToolCall { status, .. })
            | ItemBody::CollabAgentToolCall(CollabCall { status, .. }) => {
                *status = if ending == ItemStatus::Declined { ItemStatus::Failed } else { ending };
            }
            ItemBody::Whole(fields) if fields.contains_key("status") => {
                let can_be_declined =
                    fields.get("type").is_some_and(|kind| kind == "commandExecution" || kind == "fileChange");
                let ending =
                    if ending == ItemStatus::Declined && !can_be_declined { ItemStatus::Failed } else { ending };
                fields.insert("status".into(), serde_json::json!(ending));
            }
            _ => {}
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

impl UserInput {
    pub fn text(text: String) -> Self {
        Self::Text { text, text_elements: vec![] }
    }

    /// What the user typed, without attachments.
    pub fn typed(input: &[Self]) -> String {
        input
            .iter()
            .filter_map(|part| if let Self::Text { text, .. } = part { Some(text.as_str()) } else { None })
            .collect()
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum WebAction {
    Search { query: String },
    OpenPage { url: String },
}
