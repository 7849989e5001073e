//! How requests change a thread's settings, and what those mean for a turn.

use super::Chat;
use crate::backend::ModelOptions;
use crate::client::{Replied, Reply};
use crate::protocol::*;
use crate::settings::{Effort, Settings, absolute};
use crate::store::{ChatSettings, ThreadState};

/// The threads in which clients have a title or a summary written.
const HELPER_SOURCES: [&str; 3] = ["thread_title", "thread_summary", "thread_description"];

pub fn initial_settings(settings: &Settings) -> ChatSettings {
    let sandbox = SandboxMode::default();
    ChatSettings {
        cwd: absolute(".".as_ref()),
        workspace_roots: None,
        model: settings.default_model.clone(),
        effort: None,
        summary: None,
        mode: Mode::default(),
        approval_policy: ApprovalPolicy::default(),
        reviewer: Reviewer::default(),
        sandbox: sandbox.policy(),
        domains: None,
        profile: Some(sandbox.profile().into()),
        base_instructions: None,
        developer_instructions: None,
    }
}

/// Returns the thread's new settings, and notices about what could not be done as asked.
pub fn apply_change(
    state: &ThreadState,
    change: SettingsChange,
    adapter: &Settings,
) -> RpcResult<(ChatSettings, Vec<String>)> {
    let (mut settings, mut notices) = (state.settings.clone(), vec![]);
    if let Some(provider) = change.model_provider.filter(|provider| ![PROVIDER, "openai"].contains(&provider.as_str()))
    {
        return Err(RpcError::invalid(format!("failed to load configuration: Model provider `{provider}` not found")));
    }

    // A collaboration mode brings its own model and effort, which win.
    let (model, effort) = match change.collaboration_mode {
        Some(CollaborationMode { mode, settings: chosen }) => {
            settings.mode = mode;
            (Some(chosen.model), Some(chosen.reasoning_effort))
        }
        None => (change.model, change.effort.map(Some)),
    };
    match model.filter(|model| !model.is_empty()) {
        Some(model) if !is_openai_model(&model) => settings.model = model,
        Some(_) if is_helper(state) => settings.model = adapter.helper_model().into(),
        Some(model) => {
            notices.push(format!("Claude Code cannot run {model}, so this chat runs on {}.", settings.model))
        }
        None => {}
    }
    settings.effort = effort.unwrap_or(settings.effort);
    settings.summary = change.summary.or(settings.summary);

    match (change.permissions, change.sandbox_policy) {
        (Some(_), Some(_)) => return Err(RpcError::invalid("`permissions` cannot be combined with `sandboxPolicy`")),
        (Some(profile), None) => {
            (settings.sandbox, settings.profile) = (SandboxMode::from_profile(&profile)?.policy(), Some(profile))
        }
        (None, Some(policy)) if policy != settings.sandbox => (settings.sandbox, settings.profile) = (policy, None),
        (None, _) => {}
    }
    settings.approval_policy = change.approval_policy.unwrap_or(settings.approval_policy);
    settings.reviewer = change.approvals_reviewer.unwrap_or(settings.reviewer);
    settings.domains = change.domains.or(settings.domains);
    settings.cwd = change.cwd.map_or(settings.cwd, |cwd| absolute(&cwd));
    settings.workspace_roots = change.runtime_workspace_roots.or(settings.workspace_roots);
    settings.base_instructions = change.base_instructions.or(settings.base_instructions);
    settings.developer_instructions = change.developer_instructions.or(settings.developer_instructions);
    Ok((settings, notices))
}

fn is_openai_model(model: &str) -> bool {
    ["gpt-", "codex-", "o1", "o3", "o4"].iter().any(|family| model.starts_with(family))
}

pub(super) fn is_helper(state: &ThreadState) -> bool {
    state.ephemeral && state.thread_source.as_deref().is_some_and(|source| HELPER_SOURCES.contains(&source))
}

impl Chat {
    pub async fn update_settings(&mut self, change: SettingsChange, reply: Reply<Empty>) -> RpcResult<Replied> {
        let (settings, notices) = self.changed_settings(change)?;
        let before = std::mem::replace(&mut self.record.state.settings, settings.clone());
        self.state_changed = true;
        let saved = self.save().await;
        self.record.state.settings = before;
        saved?;
        let replied = reply.send(&Empty {});
        self.adopt_settings(settings, notices);
        Ok(replied)
    }

    pub(super) fn changed_settings(&self, change: SettingsChange) -> RpcResult<(ChatSettings, Vec<String>)> {
        apply_change(&self.record.state, change, &self.hub.settings)
    }

    pub(super) fn adopt_settings(&mut self, settings: ChatSettings, notices: Vec<String>) {
        notices.iter().for_each(|notice| self.warn(notice));
        if settings.sandbox != self.record.state.settings.sandbox {
            self.approved_for_session.clear();
        }
        if settings != self.record.state.settings {
            let thread_settings = &settings.describe();
            self.subscribers.notify(&Notification::SettingsUpdated { thread_id: &self.record.id, thread_settings });
            (self.record.state.settings, self.state_changed) = (settings, true);
            self.save_soon();
        }
    }

    /// Fails if the thread cannot run any more.
    pub(super) fn model_options(&self) -> RpcResult<ModelOptions> {
        let settings = &self.record.state.settings;
        let effort = match settings.effort.as_deref() {
            Some("none") => None,
            Some("minimal") => Some(Effort::Low),
            Some("ultra" | "persistent") => Some(Effort::Max),
            named => Some(named.and_then(Effort::named).unwrap_or(self.hub.settings.default_effort)),
        };
        Ok(ModelOptions {
            name: settings.model.clone(),
            effort,
            show_reasoning: settings.summary != Some(ReasoningSummary::None),
        })
    }
}
