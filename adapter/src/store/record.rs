//! What is kept about a thread, and how clients see it.
//!
//! These types are a stored format: a new field needs a default.

use serde::{Deserialize, Serialize};

use super::{ChatSettings, Filing};
use crate::protocol::*;
use crate::settings::Runtime;
use crate::system::worktree::Worktree;

pub type ThreadKey = i64;

#[derive(Clone)]
pub struct ThreadRecord {
    /// None until the thread is first kept, and always for an ephemeral thread.
    pub key: Option<ThreadKey>,
    pub id: String,
    pub name: Option<String>,
    pub archived: bool,
    pub filing: Filing,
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
    #[serde(default)]
    pub runtime: Runtime,
    /// The backend's name for the conversation.
    pub session: Option<String>,
    /// The latest usage, and the turn that it is from.
    pub usage: Option<(String, TokenUsage)>,
    /// Set for a subagent's thread, which is listed only when asked for.
    pub parent: Option<Parent>,
    /// The user's thread above a subagent's.
    pub root: Option<String>,
    pub forked_from: Option<String>,
    /// The chat that started this one with its leader tools.
    pub leader: Option<String>,
    pub worktree: Option<Worktree>,
    pub goal: Option<Goal>,
}

impl ThreadState {
    pub fn new(settings: ChatSettings, originator: String, cli_version: String) -> Self {
        let now = now_ms();
        Self {
            created_ms: now,
            updated_ms: now,
            recency_ms: now,
            preview: String::new(),
            originator,
            cli_version,
            thread_source: None,
            history_mode: HistoryMode::default(),
            ephemeral: false,
            settings,
            runtime: Runtime::default(),
            session: None,
            usage: None,
            parent: None,
            root: None,
            forked_from: None,
            leader: None,
            worktree: None,
            goal: None,
        }
    }
}

impl ThreadRecord {
    pub fn new(state: ThreadState, project: Option<String>) -> Self {
        Self { key: None, id: new_id(), name: None, archived: false, filing: Filing::in_project(project), state }
    }

    /// A new thread with this one's settings, folder and project.
    pub fn offspring(&self) -> Self {
        let ThreadState { settings, originator, cli_version, history_mode, worktree, runtime, .. } = self.state.clone();
        let settings = ChatSettings { mode: Mode::Default, ..settings };
        let state =
            ThreadState { history_mode, worktree, runtime, ..ThreadState::new(settings, originator, cli_version) };
        Self::new(state, self.filing.project.clone())
    }

    pub fn describe(self, status: ThreadStatus) -> Thread {
        let (state, is_loaded) = (self.state, status != ThreadStatus::NotLoaded);
        let (filing, parent) = (self.filing, state.parent.as_ref());
        Thread {
            parent_thread_id: parent.map(|parent| parent.parent_thread_id.clone()),
            agent_nickname: parent.and_then(|parent| parent.agent_nickname.clone()),
            agent_role: parent.and_then(|parent| parent.agent_role.clone()),
            environments: is_loaded.then(|| [state.settings.environment()]),
            session_id: state.root.unwrap_or_else(|| self.id.clone()),
            id: self.id,
            name: self.name,
            preview: state.preview,
            can_accept_direct_input: is_loaded.then_some(parent.is_none()),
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
            source: state.parent.map_or(Source::Vscode, |thread_spawn| Source::SubAgent { thread_spawn }),
            thread_source: state.thread_source,
            turns: vec![],
            path: (),
            forked_from_id: state.forked_from,
            project_id: filing.project,
            section_entered_at: filing.section.as_ref().and(filing.entered_ms).map(|entered_ms| entered_ms / 1000),
            section: filing.section,
            daybreak_enabled: filing.daybreak,
            git_info: filing.git,
        }
    }

    /// `None` for a thread that is not kept, or that no user reads.
    pub fn read_state(&self) -> Option<ReadState> {
        let initial = || ReadState { first_unread: None, revision: format!("initial:{}", self.id) };
        (self.key.is_some() && self.state.parent.is_none())
            .then(|| self.filing.read_state.clone().unwrap_or_else(initial))
    }

    pub fn describe_opened(&self, status: ThreadStatus) -> ThreadStartResponse {
        let settings = &self.state.settings;
        ThreadStartResponse {
            thread: self.clone().describe(status),
            shared: settings.shared(),
            sandbox: settings.sandbox.clone(),
            reasoning_effort: settings.effort.clone(),
            runtime_workspace_roots: settings.roots(),
            instruction_sources: vec![],
        }
    }
}
