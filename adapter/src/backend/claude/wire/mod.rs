//! Claude Code's stream-json. It sends far more than this; the rest is ignored.

mod control;
mod system;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::protocol::McpContent;
use crate::system::surrogates;
pub use control::*;
pub use system::*;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Output {
    StreamEvent {
        event: StreamEvent,
    },
    Assistant(Assistant),
    User(User),
    System(System),
    CommandLifecycle {
        command_uuid: String,
        state: CommandState,
    },
    Result(TurnResult),
    ControlRequest {
        request_id: String,
        request: Box<Callback>,
    },
    ControlCancelRequest {
        request_id: String,
    },
    ControlResponse {
        response: ControlResponse,
    },
    ToolProgress {
        subagent_retry: Option<ApiRetry>,
    },
    RateLimitEvent {
        rate_limit_info: RateLimit,
    },
    #[serde(other)]
    Unknown,
}

impl Output {
    /// A line that Claude Code waits on, or that we do, counts even if its details cannot be read.
    pub fn parse(line: &[u8]) -> Option<Self> {
        #[derive(Deserialize)]
        struct Outline {
            r#type: String,
            request_id: Option<String>,
        }
        Self::parse_delta(line).or_else(|| surrogates::parse(line).ok()).or_else(|| {
            match serde_json::from_slice(line).ok()? {
                Outline { r#type, .. } if r#type == "result" => {
                    let errors = vec!["Claude Code ended the turn with a result that claude-codex cannot read.".into()];
                    Some(Self::Result(TurnResult { is_error: true, errors, ..TurnResult::default() }))
                }
                Outline { r#type, request_id } if r#type == "control_request" => {
                    Some(Self::ControlRequest { request_id: request_id?, request: Callback::Unknown.into() })
                }
                _ => None,
            }
        })
    }

    /// Nearly every line is a delta. Plain structs read it without the copies that tagged enums make.
    fn parse_delta(line: &[u8]) -> Option<Self> {
        #[derive(Deserialize)]
        struct Line {
            event: Event,
        }
        #[derive(Deserialize)]
        struct Event {
            delta: Delta,
        }
        line.strip_prefix(br#"{"type":"stream_event","event":{"type":"content_block_delta","#)?;
        let Line { event: Event { delta } } = serde_json::from_slice(line).ok()?;
        Some(Self::StreamEvent { event: StreamEvent::ContentBlockDelta { delta } })
    }

    /// The subagent that it comes from.
    pub fn agent(&self) -> Option<&str> {
        match self {
            Self::Assistant(Assistant { origin, .. }) | Self::User(User { origin, .. }) => {
                origin.agent_id.as_deref().or(origin.parent_tool_use_id.as_deref())
            }
            Self::ToolProgress { subagent_retry: Some(ApiRetry { agent_id, .. }) }
            | Self::System(System::PermissionDenied { agent_id, .. }) => agent_id.as_deref(),
            _ => None,
        }
    }
}

#[derive(Deserialize)]
pub struct Origin {
    /// The message's name in the transcript.
    pub uuid: Option<String>,
    /// An echo, which may not be in the transcript.
    #[serde(default, rename = "isReplay")]
    pub is_replay: bool,
    agent_id: Option<String>,
    parent_tool_use_id: Option<String>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum StreamEvent {
    MessageStart {
        message: Message,
    },
    ContentBlockStart {
        content_block: Block,
    },
    ContentBlockDelta {
        delta: Delta,
    },
    MessageDelta {
        delta: Ending,
        #[serde(default)]
        usage: Usage,
    },
    MessageStop,
    #[serde(other)]
    Unknown,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Delta {
    #[serde(rename = "text_delta")]
    Text { text: String },
    #[serde(rename = "thinking_delta")]
    Thinking { thinking: String },
    #[serde(rename = "input_json_delta")]
    Input { partial_json: String },
    #[serde(other)]
    Unknown,
}

#[derive(Deserialize)]
pub struct Ending {
    pub stop_reason: Option<String>,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub struct Usage {
    pub input_tokens: Option<u32>,
    pub cache_read_input_tokens: Option<u32>,
    pub cache_creation_input_tokens: Option<u32>,
    pub output_tokens: Option<u32>,
}

/// One content block of a reply.
#[derive(Deserialize)]
pub struct Assistant {
    pub message: Message,
    #[serde(flatten)]
    pub origin: Origin,
    /// Set when the text is Claude Code's own account of a failed call.
    pub error: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Message {
    pub id: String,
    pub model: String,
    pub content: Content,
    pub usage: Usage,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Content {
    Text(String),
    Blocks(Vec<Block>),
}

impl Default for Content {
    fn default() -> Self {
        Self::Blocks(vec![])
    }
}

impl Content {
    pub fn into_blocks(self) -> Vec<Block> {
        match self {
            Self::Text(text) => vec![Block::Text { text }],
            Self::Blocks(blocks) => blocks,
        }
    }

    pub fn into_text_and_images(self) -> (String, Vec<McpContent>) {
        let (mut texts, mut images) = (vec![], vec![]);
        for block in self.into_blocks() {
            match block {
                Block::Text { text } => texts.push(text),
                Block::Image { source: Picture { data: Some(data), media_type: Some(mime_type) } } => {
                    images.push(McpContent::Image { data, mime_type })
                }
                _ => {}
            }
        }
        (texts.join("\n"), images)
    }
}

#[derive(Deserialize)]
pub struct Picture {
    data: Option<String>,
    media_type: Option<String>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Block {
    Text {
        text: String,
    },
    Thinking {
        thinking: String,
    },
    Image {
        source: Picture,
    },
    ToolUse {
        id: String,
        name: String,
        input: Value,
    },
    ToolResult {
        tool_use_id: String,
        #[serde(default)]
        content: Content,
        #[serde(default)]
        is_error: bool,
    },
    #[serde(other)]
    Unknown,
}

#[derive(Deserialize)]
pub struct User {
    #[serde(flatten)]
    pub origin: Origin,
    pub message: Message,
    /// Its shape depends on the tool and on how it ended.
    #[serde(default, alias = "toolUseResult")]
    pub tool_use_result: Value,
    #[serde(default)]
    pub tool_result_meta: Vec<ResultMeta>,
}

#[derive(Deserialize)]
pub struct ResultMeta {
    pub non_execution_kind: Option<String>,
    pub call_ended: Option<String>,
}

impl ResultMeta {
    pub fn was_stopped(&self) -> bool {
        self.call_ended.as_ref().is_some_and(|how| how.starts_with("stopped"))
    }

    pub fn never_ran(&self) -> bool {
        self.non_execution_kind.is_some() && self.call_ended.as_deref() != Some("stopped_during_run")
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CommandState {
    Queued,
    Started,
    /// Completed, cancelled or dropped.
    #[serde(other)]
    Over,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TurnResult {
    pub is_error: bool,
    pub result: Option<String>,
    pub errors: Vec<String>,
    pub terminal_reason: Option<String>,
    pub api_error_status: Option<u16>,
    pub structured_output: Option<Value>,
    #[serde(rename = "modelUsage")]
    pub model_usage: HashMap<String, ModelUsage>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ModelUsage {
    pub context_window: Option<u64>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Input<'a> {
    User {
        uuid: &'a str,
        parent_tool_use_id: (),
        message: UserMessage<'a>,
        /// Stops Claude Code from reading the text as one of its own commands.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        client_composed: bool,
    },
    ControlRequest {
        request_id: &'a str,
        request: Request<'a>,
    },
    ControlResponse {
        response: Answer<'a>,
    },
}

#[derive(Serialize)]
#[serde(tag = "role", rename = "user")]
pub struct UserMessage<'a> {
    pub content: Vec<InputBlock<'a>>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum InputBlock<'a> {
    Text { text: &'a str },
    Image { source: ImageSource<'a> },
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "base64")]
pub struct ImageSource<'a> {
    pub media_type: &'a str,
    pub data: &'a str,
}
