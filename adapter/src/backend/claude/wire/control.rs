//! The control protocol: requests in both directions, and their answers.

use std::path::PathBuf;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::protocol::{ElicitationAnswer, McpContent, ToolSpec};
use crate::settings::Effort;

/// What Claude Code asks of us.
#[derive(Deserialize)]
#[serde(tag = "subtype", rename_all = "snake_case")]
pub enum Callback {
    #[serde(rename = "hook_callback")]
    Hook {
        input: HookInput,
    },
    CanUseTool(Question),
    Elicitation(ElicitationRequest),
    McpMessage {
        server_name: String,
        message: McpRequest,
    },
    #[serde(other)]
    Unknown,
}

#[derive(Deserialize)]
pub struct Question {
    pub tool_name: String,
    pub input: Value,
    pub tool_use_id: String,
    pub agent_id: Option<String>,
    /// Auto mode's classifier could not be reached.
    #[serde(default)]
    pub auto_mode_unchecked: bool,
    decision_reason_type: Option<String>,
    matched_ask_rule: Option<IgnoredAny>,
    mcp_server: Option<Provenance>,
}

#[derive(Deserialize)]
struct Provenance {
    source: String,
}

impl Question {
    pub fn has_ask_rule(&self) -> bool {
        self.matched_ask_rule.is_some() || self.decision_reason_type.as_deref() == Some("rule")
    }

    /// Whether the tool is one that we host.
    pub fn is_ours(&self) -> bool {
        self.mcp_server.as_ref().is_some_and(|server| server.source == "sdk")
    }
}

#[derive(Deserialize)]
pub struct ElicitationRequest {
    pub mcp_server_name: String,
    pub message: String,
    pub url: Option<String>,
    pub elicitation_id: Option<String>,
    pub requested_schema: Option<Value>,
}

#[derive(Deserialize)]
pub struct McpRequest {
    #[serde(default)]
    pub id: Value,
    #[serde(default)]
    pub method: String,
    #[serde(default)]
    pub params: McpParams,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct McpParams {
    pub protocol_version: String,
    pub name: String,
    pub arguments: Value,
    #[serde(rename = "_meta")]
    pub meta: McpMeta,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct McpMeta {
    #[serde(rename = "claudecode/toolUseId")]
    pub call: String,
}

#[derive(Deserialize)]
pub struct HookInput {
    pub agent_id: Option<String>,
    pub agent_type: Option<String>,
    #[serde(flatten)]
    pub event: HookEvent,
}

#[derive(Deserialize)]
#[serde(tag = "hook_event_name")]
pub enum HookEvent {
    PreToolUse(HookedCall),
    PostToolUse {
        tool_use_id: String,
        #[serde(default)]
        tool_response: Value,
    },
    PostToolUseFailure {
        tool_use_id: String,
        error: String,
    },
    SubagentStop {
        last_assistant_message: Option<String>,
    },
    UserPromptSubmit {},
}

#[derive(Deserialize)]
pub struct HookedCall {
    pub tool_name: String,
    pub tool_input: Value,
    pub tool_use_id: String,
    /// Where the shell is now: `cd` carries over between commands.
    pub cwd: PathBuf,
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
#[serde(tag = "subtype", rename_all = "snake_case")]
pub enum Request<'a> {
    Initialize(Initialize<'a>),
    Interrupt { cancel_queued: bool },
    SetModel { model: &'a str },
    SetPermissionMode { mode: &'static str },
    ApplyFlagSettings { settings: FlagSettings },
    GetTaskOutput { task_id: &'a str },
    StopTask { task_id: &'a str },
    EndSession,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Initialize<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hooks: Option<Box<Hooks>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub json_schema: Option<Box<Value>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sdk_mcp_servers: Vec<&'a str>,
    pub ask_when_auto_mode_cannot_check: bool,
    pub forward_subagent_text: bool,
    /// With it, an interrupt leaves background agents running.
    pub per_task_stop_affordance: bool,
    #[serde(flatten)]
    pub setup: Box<crate::backend::claude::setup::Fields<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Hooks {
    pub pre_tool_use: [Hook; 1],
    pub post_tool_use: [Hook; 1],
    pub post_tool_use_failure: [Hook; 1],
    pub subagent_stop: [Hook; 1],
    pub user_prompt_submit: [Hook; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Hook {
    pub hook_callback_ids: [&'static str; 1],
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
    Success { request_id: &'a str, response: &'a AnswerBody },
    Error { request_id: &'a str, error: &'a str },
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum AnswerBody {
    Hook {
        #[serde(rename = "hookSpecificOutput", skip_serializing_if = "Option::is_none")]
        output: Option<HookOutput>,
    },
    Behavior(Behavior),
    Elicitation(ElicitationAnswer),
    Mcp {
        mcp_response: McpResponse,
    },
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
pub enum Behavior {
    Allow { updated_input: Value },
    Deny { message: String },
}

#[derive(Serialize)]
#[serde(tag = "jsonrpc", rename = "2.0")]
pub struct McpResponse {
    pub id: Value,
    pub result: McpOutcome,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum McpOutcome {
    Ready { protocol_version: String, capabilities: Value, server_info: Value },
    Tools { tools: Vec<ToolSpec> },
    Called { content: Vec<McpContent>, is_error: bool },
    Nothing {},
}
