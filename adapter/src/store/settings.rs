//! A thread's settings. They are a stored format: a new field needs a default.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::protocol::*;
use crate::sandbox::Domains;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct ChatSettings {
    pub cwd: PathBuf,
    /// None means the working folder alone.
    pub workspace_roots: Option<Vec<PathBuf>>,
    pub model: String,
    /// One of Codex's, if the client named it.
    pub provider: Option<String>,
    pub effort: Option<String>,
    pub summary: Option<ReasoningSummary>,
    pub mode: Mode,
    pub approval_policy: ApprovalPolicy,
    pub reviewer: Reviewer,
    pub sandbox: SandboxPolicy,
    pub domains: Option<Domains>,
    pub profile: Option<String>,
    pub base_instructions: Option<String>,
    pub developer_instructions: Option<String>,
    #[serde(default)]
    pub agent: AgentSettings,
    /// The thread's own `config`, for Codex. It may hold secrets, and as in Codex it lasts while the thread is loaded.
    #[serde(skip)]
    pub overrides: serde_json::Map<String, serde_json::Value>,
    /// Of the model's profile, as it was when the conversation began.
    pub fingerprint: Option<String>,
}

impl ChatSettings {
    pub fn describe(&self) -> ThreadSettings {
        ThreadSettings {
            shared: self.shared(),
            sandbox_policy: self.sandbox.clone(),
            effort: self.effort.clone(),
            summary: self.summary,
            collaboration_mode: self.collaboration_mode(),
        }
    }

    pub fn collaboration_mode(&self) -> CollaborationMode {
        let settings = ModeSettings {
            model: self.model.clone(),
            reasoning_effort: self.effort.clone(),
            developer_instructions: None,
        };
        CollaborationMode { mode: self.mode, settings }
    }

    pub fn roots(&self) -> Vec<PathBuf> {
        self.workspace_roots.clone().unwrap_or_else(|| vec![self.cwd.clone()])
    }

    pub(super) fn environment(&self) -> Environment {
        Environment { environment_id: LOCAL_ENVIRONMENT, cwd: self.cwd.clone(), runtime_workspace_roots: self.roots() }
    }

    pub(super) fn shared(&self) -> SharedSettings {
        SharedSettings {
            cwd: self.cwd.clone(),
            model: self.model.clone(),
            model_provider: PROVIDER,
            approval_policy: self.approval_policy,
            approvals_reviewer: self.reviewer,
            active_permission_profile: self.profile.clone().map(|id| ActiveProfile { id, extends: () }),
            multi_agent_mode: "explicitRequestOnly",
            service_tier: (),
            disabled_plugin_ids: [],
        }
    }
}
