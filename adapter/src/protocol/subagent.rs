//! How a parent's turn shows its subagents.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::ItemStatus;

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CollabCall {
    pub tool: CollabTool,
    pub status: ItemStatus,
    pub sender_thread_id: String,
    pub receiver_thread_ids: Vec<String>,
    pub prompt: Option<String>,
    pub model: Option<String>,
    pub reasoning_effort: Option<String>,
    /// By the id of each agent's thread.
    pub agents_states: BTreeMap<String, AgentState>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum CollabTool {
    SpawnAgent,
    SendInput,
    Wait,
    CloseAgent,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct AgentState {
    pub status: AgentStatus,
    pub message: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum AgentStatus {
    Running,
    Interrupted,
    Completed,
    Errored,
}

/// The App draws subagents from these.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SubagentActivity {
    pub kind: ActivityKind,
    pub agent_thread_id: String,
    pub agent_path: String,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ActivityKind {
    Started,
    Interrupted,
    Completed,
}
