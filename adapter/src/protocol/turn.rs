//! Turns, and the requests that drive them.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::{ReasoningSummary, Reviewer, SettingsChange, ToolOutput, UserInput};

/// A turn apart from its items.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TurnHead {
    pub id: String,
    pub root_turn_id: String,
    pub status: TurnStatus,
    pub error: Option<TurnError>,
    pub started_at: Option<i64>,
    pub completed_at: Option<i64>,
    pub duration_ms: Option<i64>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Turn {
    #[serde(flatten)]
    pub head: TurnHead,
    /// Items stay JSON, so that history is served as it was stored.
    pub items: Vec<Box<RawValue>>,
    pub items_view: ItemsView,
}

impl From<TurnHead> for Turn {
    fn from(head: TurnHead) -> Self {
        Self { head, items: vec![], items_view: ItemsView::NotLoaded }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ItemsView {
    NotLoaded,
    /// The first user message and the last agent message.
    #[default]
    Summary,
    Full,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum TurnStatus {
    InProgress,
    Completed,
    Interrupted,
    Failed,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TurnError {
    pub message: String,
    pub codex_error_info: ErrorInfo,
    pub additional_details: Option<String>,
}

impl TurnError {
    pub fn other(message: impl Into<String>) -> Self {
        Self { message: message.into(), codex_error_info: ErrorInfo::Other, additional_details: None }
    }
}

/// Leaves out the codes that make the App advertise ChatGPT plans.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ErrorInfo {
    ContextWindowExceeded,
    ServerOverloaded,
    RateLimitExceeded,
    BadRequest,
    InternalServerError,
    ResponseStreamDisconnected {
        http_status_code: Option<u16>,
    },
    ActiveTurnNotSteerable {
        turn_kind: Unsteerable,
    },
    Other,
    /// Any other that Codex itself gave.
    #[serde(untagged)]
    Whole(Value),
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Unsteerable {
    Review,
    Compact,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TokenUsage {
    pub total: Tokens,
    pub last: Tokens,
    pub model_context_window: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tokens {
    pub total_tokens: u64,
    /// Includes the cached ones.
    pub input_tokens: u64,
    pub cached_input_tokens: u64,
    pub cache_write_input_tokens: u64,
    pub output_tokens: u64,
    pub reasoning_output_tokens: u64,
}

impl AddAssign for Tokens {
    fn add_assign(&mut self, more: Self) {
        self.total_tokens += more.total_tokens;
        self.input_tokens += more.input_tokens;
        self.cached_input_tokens += more.cached_input_tokens;
        self.cache_write_input_tokens += more.cache_write_input_tokens;
        self.output_tokens += more.output_tokens;
        self.reasoning_output_tokens += more.reasoning_output_tokens;
    }
}

/// What the user says, to start a turn or to steer one.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Submission {
    pub input: Vec<UserInput>,
    pub client_user_message_id: Option<String>,
    pub additional_context: Option<BTreeMap<String, ContextEntry>>,
}

#[derive(Deserialize)]
pub struct ContextEntry {
    pub value: String,
    pub kind: ContextKind,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ContextKind {
    Untrusted,
    Application,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TurnStartParams {
    #[serde(flatten)]
    pub submission: Submission,
    #[serde(flatten)]
    pub change: SettingsChange,
    pub root_turn_id: Option<String>,
    pub output_schema: Option<Value>,
    pub tool_output: Option<ToolOutput>,
}

#[derive(Serialize)]
pub struct TurnStartResponse {
    turn: Turn,
}

impl TurnStartResponse {
    /// Codex gives the time only with `turn/started`.
    pub fn new(head: &TurnHead) -> Self {
        Self { turn: TurnHead { started_at: None, ..head.clone() }.into() }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TurnSteerParams {
    #[serde(flatten)]
    pub submission: Submission,
    pub expected_turn_id: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TurnSteerResponse {
    pub turn_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TurnInterruptParams {
    pub turn_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TurnSettingsParams {
    pub turn_id: String,
    pub model: Option<String>,
    pub effort: Option<String>,
    pub summary: Option<ReasoningSummary>,
    pub approvals_reviewer: Option<Reviewer>,
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "camelCase")]
pub enum TurnSettingsResponse {
    Applied,
    TargetUnavailable,
}

/// One line of the agent's checklist.
#[derive(Debug, Serialize)]
pub struct PlanStep {
    pub step: String,
    pub status: StepStatus,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum StepStatus {
    Pending,
    #[serde(alias = "in_progress")]
    InProgress,
    Completed,
}
