//! What is kept about a thread, and how clients see it.
//!
//! These types are a stored format: a new field needs a default.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::protocol::*;

pub type ThreadKey = i64;

#[derive(Clone)]
pub struct ThreadRecord {
    /// None until the first turn, and always for an ephemeral thread.
    pub key: Option<ThreadKey>,
    pub id: String,
    pub name: Option<String>,
    pub archived: bool,
    pub state: ThreadState,
}

/// The part that only the server which has the thread loaded may write.
#[derive(Clone, Deserialize, Serialize)]
pub struct ThreadState {
    pub created_ms: i64,
    pub updated_ms: i64,
    /// When the last turn began.
    pub recency_ms: i64,
    pub preview: String,
    pub originator: String,
    pub cli_version: String,
    pub thread_source: Option<String>,
    pub history_mode: HistoryMode,
    #[serde(skip)]
    pub ephemeral: bool,
    pub settings: ChatSettings,
    /// The backend's name for the conversation.
    pub session: Option<String>,
    /// The latest usage, and the turn that it is from.
    pub usage: Option<(String, TokenUsage)>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct ChatSettings {
    pub cwd: PathBuf,
    /// None means the working folder alone.
    pub workspace_roots: Option<Vec<PathBuf>>,
    pub model: String,
    pub effort: Option<String>,
    pub summary: Option<ReasoningSummary>,
    pub mode: Mode,
    pub approval_policy: ApprovalPolicy,
    pub sandbox: SandboxPolicy,
    pub profile: Option<String>,
    pub base_instructions: Option<String>,
    pub developer_instructions: Option<String>,
}

impl ThreadRecord {
    pub fn describe(self, status: ThreadStatus) -> Thread {
        let (state, is_loaded) = (self.state, status != ThreadStatus::NotLoaded);
        Thread {
            environments: is_loaded.then(|| [state.settings.environment()]),
            session_id: self.id.clone(),
            id: self.id,
            name: self.name,
            preview: state.preview,
            can_accept_direct_input: is_loaded.then_some(true),
            status,
            ephemeral: state.ephemeral,
            history_mode: state.history_mode,
            model_provider: PROVIDER,
            model: state.settings.model,
            reasoning_effort: state.settings.effort,
            created_at: state.created_ms / 1000,
            updated_at: state.updated_ms / 1000,
            recency_at: state.recency_ms / 1000,
            cwd: state.settings.cwd,
            cli_version: state.cli_version,
            originator: state.originator,
            source: THREAD_SOURCE,
            thread_source: state.thread_source,
            turns: vec![],
            path: (),
            forked_from_id: (),
            parent_thread_id: (),
            project_id: (),
            section: (),
            agent_nickname: (),
            agent_role: (),
            git_info: (),
        }
    }

    pub fn describe_opened(&self, status: ThreadStatus) -> ThreadStartResponse {
        let settings = &self.state.settings;
        ThreadStartResponse {
            thread: self.clone().describe(status),
            shared: settings.shared(),
            sandbox: settings.sandbox.clone(),
            reasoning_effort: settings.effort.clone(),
            runtime_workspace_roots: settings.roots(),
            instruction_sources: [],
        }
    }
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

    fn environment(&self) -> Environment {
        Environment { environment_id: LOCAL_ENVIRONMENT, cwd: self.cwd.clone(), runtime_workspace_roots: self.roots() }
    }

    fn shared(&self) -> SharedSettings {
        SharedSettings {
            cwd: self.cwd.clone(),
            model: self.model.clone(),
            model_provider: PROVIDER,
            approval_policy: self.approval_policy,
            approvals_reviewer: Reviewer::User,
            active_permission_profile: self.profile.clone().map(|id| ActiveProfile { id, extends: () }),
            multi_agent_mode: "explicitRequestOnly",
            service_tier: (),
            disabled_plugin_ids: [],
        }
    }
}
