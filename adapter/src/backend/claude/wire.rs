//! Claude Code's stream-json. It sends far more than this; the rest is ignored.

use std::collections::HashMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::settings::Effort;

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
        request: Callback,
    },
    ControlCancelRequest {
        request_id: String,
    },
    ControlResponse {
        response: ControlResponse,
    },
    #[serde(other)]
    Unknown,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum StreamEvent {
    MessageStart {
        message: Message,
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
    /// Set on a subagent's messages.
    pub parent_tool_use_id: Option<String>,
    /// Set when the text is Claude Code's own account of a failed call.
    pub error: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Message {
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

    pub fn into_text(self) -> String {
        let text = |block| if let Block::Text { text } = block { Some(text) } else { None };
        self.into_blocks().into_iter().filter_map(text).collect::<Vec<_>>().join("\n")
    }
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
    pub message: Message,
    /// Its shape depends on the tool and on how it ended.
    #[serde(default)]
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
    pub fn never_ran(&self) -> bool {
        self.non_execution_kind.is_some() && self.call_ended.as_deref() != Some("stopped_during_run")
    }
}

#[derive(Deserialize)]
#[serde(tag = "subtype", rename_all = "snake_case")]
pub enum System {
    /// Opens every run of the model.
    Init {
        session_id: String,
    },
    ApiRetry(ApiRetry),
    CompactBoundary,
    BackgroundTasksChanged {
        tasks: Vec<serde::de::IgnoredAny>,
    },
    #[serde(other)]
    Unknown,
}

#[derive(Deserialize)]
pub struct ApiRetry {
    pub attempt: u32,
    pub max_retries: u32,
    pub error_status: Option<u16>,
    pub error: String,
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

/// What Claude Code asks of us.
#[derive(Deserialize)]
#[serde(tag = "subtype", rename_all = "snake_case")]
pub enum Callback {
    #[serde(rename = "hook_callback")]
    Hook {
        input: HookInput,
    },
    CanUseTool(Question),
    #[serde(other)]
    Unknown,
}

#[derive(Deserialize)]
pub struct Question {
    pub tool_name: String,
    pub input: Value,
    pub tool_use_id: String,
    decision_reason_type: Option<String>,
    matched_ask_rule: Option<serde::de::IgnoredAny>,
}

impl Question {
    pub fn has_ask_rule(&self) -> bool {
        self.matched_ask_rule.is_some() || self.decision_reason_type.as_deref() == Some("rule")
    }
}

#[derive(Deserialize)]
#[serde(tag = "hook_event_name")]
pub enum HookInput {
    PreToolUse(HookedCall),
    PostToolUse { tool_use_id: String, tool_response: Value },
    PostToolUseFailure { tool_use_id: String, error: String },
    UserPromptSubmit {},
}

#[derive(Deserialize)]
pub struct HookedCall {
    pub tool_name: String,
    pub tool_input: Value,
    pub tool_use_id: String,
    /// Where the shell is now: `cd` carries over between commands.
    pub cwd: PathBuf,
    pub agent_id: Option<String>,
    pub context_window: Option<ContextWindow>,
}

#[derive(Deserialize)]
pub struct ContextWindow {
    pub context_window_size: Option<u64>,
}

#[derive(Deserialize)]
pub struct ControlResponse {
    pub request_id: String,
    pub error: Option<String>,
    #[serde(default)]
    pub response: Value,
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

#[derive(Serialize)]
#[serde(tag = "subtype", rename_all = "snake_case")]
pub enum Request<'a> {
    Initialize(Initialize<'a>),
    Interrupt { cancel_queued: bool },
    SetModel { model: &'a str },
    SetPermissionMode { mode: &'static str },
    ApplyFlagSettings { settings: FlagSettings },
    EndSession,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Initialize<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hooks: Option<Hooks>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub json_schema: Option<Value>,
    #[serde(flatten)]
    pub setup: super::setup::Fields<'a>,
    pub ask_when_auto_mode_cannot_check: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Hooks {
    pub pre_tool_use: [Hook; 1],
    pub post_tool_use: [Hook; 1],
    pub post_tool_use_failure: [Hook; 1],
    pub user_prompt_submit: [Hook; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Hook {
    pub hook_callback_ids: [&'static str; 1],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matcher: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on_failure: Option<&'static str>,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FlagSettings {
    pub effort_level: Option<Effort>,
    pub disable_skill_shell_execution: bool,
}

#[derive(Serialize)]
#[serde(tag = "subtype", rename_all = "snake_case")]
pub enum Answer<'a> {
    Success { request_id: &'a str, response: AnswerBody },
    Error { request_id: &'a str, error: &'a str },
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum AnswerBody {
    Hook {
        #[serde(skip_serializing_if = "Option::is_none")]
        hook_specific_output: Option<HookOutput>,
    },
    Permission(Permission),
}

#[derive(Serialize)]
#[serde(tag = "hookEventName", rename_all_fields = "camelCase")]
pub enum HookOutput {
    PreToolUse { permission_decision: &'static str },
    PostToolUse { additional_context: String },
    PostToolUseFailure { additional_context: String },
    UserPromptSubmit { additional_context: String },
}

#[derive(Serialize)]
#[serde(tag = "behavior", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Permission {
    Allow { updated_input: Value },
    Deny { message: String },
}
