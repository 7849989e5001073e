//! A thread's settings.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{ActiveProfile, ApprovalPolicy, Reviewer, SandboxMode, SandboxPolicy};

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct CollaborationMode {
    pub mode: Mode,
    pub settings: ModeSettings,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Mode {
    Plan,
    #[default]
    Default,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct ModeSettings {
    pub model: String,
    pub reasoning_effort: Option<String>,
    pub developer_instructions: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ReasoningSummary {
    Auto,
    Concise,
    Detailed,
    None,
}

/// What a thread's own `config` says about the agent's features. It is a stored format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct AgentSettings {
    pub web_search: Option<bool>,
    pub memory: Option<bool>,
    /// With the run of the adapter that was given it, since in Codex it does not outlast that.
    pub compact_limit: Option<(Uuid, u64)>,
}

impl AgentSettings {
    pub fn or(self, other: Self) -> Self {
        Self {
            web_search: self.web_search.or(other.web_search),
            memory: self.memory.or(other.memory),
            compact_limit: self.compact_limit.or(other.compact_limit),
        }
    }
}

/// The settings that a request may change. Every request that has any names them alike.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SettingsChange {
    pub cwd: Option<PathBuf>,
    pub model: Option<String>,
    pub model_provider: Option<String>,
    pub effort: Option<String>,
    pub summary: Option<ReasoningSummary>,
    pub collaboration_mode: Option<CollaborationMode>,
    pub approval_policy: Option<ApprovalPolicy>,
    pub approvals_reviewer: Option<Reviewer>,
    /// The thread's own `network_proxy` rules, which come with its `config`.
    #[serde(skip)]
    pub domains: Option<BTreeMap<String, String>>,
    #[serde(skip)]
    pub agent: AgentSettings,
    /// The request's whole `config`.
    #[serde(skip)]
    pub overrides: serde_json::Map<String, serde_json::Value>,
    /// A chat that is resumed or forked must open, so a model that it cannot move to is ignored.
    #[serde(skip)]
    pub is_reopening: bool,
    pub sandbox: Option<SandboxMode>,
    pub sandbox_policy: Option<SandboxPolicy>,
    pub permissions: Option<String>,
    pub runtime_workspace_roots: Option<Vec<PathBuf>>,
    pub base_instructions: Option<String>,
    pub developer_instructions: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ThreadSettings {
    #[serde(flatten)]
    pub shared: SharedSettings,
    pub sandbox_policy: SandboxPolicy,
    pub effort: Option<String>,
    pub summary: Option<ReasoningSummary>,
    pub collaboration_mode: CollaborationMode,
}

/// The settings that have one name in responses and in notifications.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SharedSettings {
    pub cwd: PathBuf,
    pub model: String,
    pub model_provider: &'static str,
    pub approval_policy: ApprovalPolicy,
    pub approvals_reviewer: Reviewer,
    pub active_permission_profile: Option<ActiveProfile>,
    pub multi_agent_mode: &'static str,
    pub service_tier: (),
    pub disabled_plugin_ids: [(); 0],
}
