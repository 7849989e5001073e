//! Threads, and the requests that open and change them.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{
    ClientTool, CollaborationMode, Page, SandboxPolicy, Section, SettingsChange, SharedSettings, Turn, TurnsQuery,
};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Thread {
    pub id: String,
    pub session_id: String,
    pub name: Option<String>,
    pub preview: String,
    pub status: ThreadStatus,
    pub ephemeral: bool,
    pub history_mode: HistoryMode,
    pub model_provider: &'static str,
    pub model: String,
    pub reasoning_effort: Option<String>,
    pub created_at: i64,
    pub updated_at: i64,
    pub recency_at: i64,
    pub cwd: PathBuf,
    pub cli_version: String,
    pub originator: String,
    pub source: Source,
    pub thread_source: Option<String>,
    pub can_accept_direct_input: Option<bool>,
    pub environments: Option<[Environment; 1]>,
    pub turns: Vec<Turn>,
    pub path: (),
    pub forked_from_id: Option<String>,
    pub parent_thread_id: Option<String>,
    pub project_id: Option<String>,
    pub section: Option<Section>,
    pub section_entered_at: Option<i64>,
    pub daybreak_enabled: Option<bool>,
    pub agent_nickname: Option<String>,
    pub agent_role: Option<String>,
    pub git_info: Option<GitInfo>,
}

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GitInfo {
    pub sha: Option<String>,
    pub branch: Option<String>,
    pub origin_url: Option<String>,
}

/// Where a thread's commands run. There is only this machine.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Environment {
    pub environment_id: &'static str,
    pub cwd: PathBuf,
    pub runtime_workspace_roots: Vec<PathBuf>,
}

pub const LOCAL_ENVIRONMENT: &str = "local";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Source {
    /// Codex gives this source to the threads of every client, and the terminal client's
    /// `/resume` lists no others.
    Vscode,
    SubAgent {
        thread_spawn: Parent,
    },
}

/// Who started a subagent's thread. It is also a stored format.
#[derive(Clone, Deserialize, Serialize)]
pub struct Parent {
    pub parent_thread_id: String,
    /// 1 for the child of a user's thread.
    pub depth: u32,
    pub agent_nickname: Option<String>,
    pub agent_role: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ThreadStatus {
    NotLoaded,
    Idle,
    SystemError,
    Active { active_flags: Vec<ActiveFlag> },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ActiveFlag {
    WaitingOnApproval,
    WaitingOnUserInput,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum HistoryMode {
    Legacy,
    #[default]
    Paginated,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ThreadStartParams {
    #[serde(flatten)]
    pub change: SettingsChange,
    pub config: Option<Map<String, Value>>,
    pub dynamic_tools: Option<Vec<ClientTool>>,
    pub ephemeral: Option<bool>,
    pub history_mode: Option<HistoryMode>,
    pub project_id: Option<String>,
    pub thread_source: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ThreadStartResponse {
    pub thread: Thread,
    #[serde(flatten)]
    pub shared: SharedSettings,
    pub sandbox: SandboxPolicy,
    pub reasoning_effort: Option<String>,
    pub runtime_workspace_roots: Vec<PathBuf>,
    pub instruction_sources: Vec<PathBuf>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ThreadResumeParams {
    pub thread_id: String,
    #[serde(flatten)]
    pub change: SettingsChange,
    pub config: Option<Map<String, Value>>,
    #[serde(default)]
    pub exclude_turns: bool,
    pub initial_turns_page: Option<TurnsQuery>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ThreadResumeResponse {
    #[serde(flatten)]
    pub opened: ThreadStartResponse,
    pub collaboration_mode: CollaborationMode,
    pub initial_turns_page: Option<Page<Turn>>,
    pub turns_backwards_cursor: Option<String>,
    pub items_backwards_cursor: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ThreadForkParams {
    pub thread_id: String,
    #[serde(flatten)]
    pub change: SettingsChange,
    pub config: Option<Map<String, Value>>,
    pub last_turn_id: Option<String>,
    pub before_turn_id: Option<String>,
    #[serde(default)]
    pub ephemeral: bool,
    #[serde(default)]
    pub exclude_turns: bool,
    pub thread_source: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RevertParams {
    pub before_turn_id: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RevertResponse {
    pub thread: Thread,
    pub turns_backwards_cursor: Option<String>,
    pub items_backwards_cursor: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RollbackParams {
    pub num_turns: std::num::NonZeroU32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ThreadIdParams {
    pub thread_id: String,
}

#[derive(Serialize)]
pub struct ThreadResponse {
    pub thread: Thread,
}
