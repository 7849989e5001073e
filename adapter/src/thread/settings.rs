//! How requests change a thread's settings, and what those mean for a turn.

use anyhow::{Result, bail, ensure};

use super::routing::{choose_codex, custom_provider};
use super::{Chat, Hub};
use crate::backend::ModelOptions;
use crate::client::{Replied, Reply};
use crate::config::merge;
use crate::models::{self, Installation, Menu, is_openai_model};
use crate::protocol::*;
use crate::settings::{Effort, Runtime, Settings, absolute};
use crate::store::{ChatSettings, ThreadState};

/// The threads in which clients have a title or a summary written.
const HELPER_SOURCES: [&str; 3] = ["thread_title", "thread_summary", "thread_description"];

pub fn initial_settings(settings: &Settings) -> ChatSettings {
    let sandbox = SandboxMode::default();
    ChatSettings {
        cwd: absolute(".".as_ref()),
        workspace_roots: None,
        model: models::default_model(settings),
        provider: None,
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
        agent: AgentSettings::default(),
        overrides: Default::default(),
        fingerprint: None,
    }
}

/// Returns the thread's new settings, and notices about what could not be done as asked.
pub fn apply_change(state: &ThreadState, change: SettingsChange, hub: &Hub) -> RpcResult<(ChatSettings, Vec<String>)> {
    changed(state, change, hub, has_conversation(state))
}

fn changed(
    state: &ThreadState,
    mut change: SettingsChange,
    hub: &Hub,
    has_begun: bool,
) -> RpcResult<(ChatSettings, Vec<String>)> {
    state.worktree.iter().for_each(|worktree| worktree.redirect(&mut change));
    let mut settings = state.settings.clone();
    merge(&mut settings.overrides, change.overrides);
    let provider = custom_provider(change.model_provider, &settings.overrides, hub).map_err(refusal)?;

    // A collaboration mode brings its own model and effort, which win.
    let (model, effort) = match change.collaboration_mode {
        Some(CollaborationMode { mode, settings: chosen }) => {
            settings.mode = mode;
            (Some(chosen.model), Some(chosen.reasoning_effort))
        }
        None => (change.model, change.effort.map(Some)),
    };
    let model = model.filter(|model| !model.is_empty());
    let chosen =
        match choose_codex(&mut settings, (model.as_deref(), provider), hub, has_begun.then_some(state.runtime)) {
            Ok(true) => Ok(model
                .filter(|model| ![&settings.model, &state.settings.model].contains(&model))
                .map(|model| format!("Codex cannot run {model}, so this chat runs on {}.", settings.model))),
            Ok(false) => choose_model(&mut settings, model, &hub.settings, is_helper(state), has_begun),
            Err(fault) => Err(fault),
        };
    let notices = match chosen {
        Err(_) if change.is_reopening => vec![],
        outcome => Vec::from_iter(outcome.map_err(refusal)?),
    };
    settings.agent = change.agent.or(settings.agent);
    settings.effort = effort.unwrap_or(settings.effort);
    settings.summary = change.summary.or(settings.summary);

    match (change.permissions, change.sandbox_policy) {
        (Some(_), Some(_)) => return Err(RpcError::invalid("`permissions` cannot be combined with `sandboxPolicy`")),
        (Some(profile), None) => {
            (settings.sandbox, settings.profile) = (SandboxMode::from_profile(&profile)?.policy(), Some(profile))
        }
        (None, Some(policy)) if policy != settings.sandbox || change.sandbox.is_some() && !change.is_reopening => {
            (settings.sandbox, settings.profile) = (policy, None)
        }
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

/// Returns a notice if another model runs than the one named. On failure nothing has changed.
fn choose_model(
    settings: &mut ChatSettings,
    named: Option<String>,
    adapter: &Settings,
    is_helper: bool,
    has_begun: bool,
) -> Result<Option<String>> {
    let named = named.filter(|model| *model != settings.model);
    if has_begun && named.is_none() {
        return Ok(None);
    }
    let (menu, mut notice) = (Menu::load(adapter)?, None);
    let stays = has_begun && (menu.has_profiles() || settings.fingerprint.is_some());
    let model = match named.as_deref() {
        Some(model) if !is_openai_model(model) || menu.has(model) => model,
        Some(_) if is_helper && !stays => menu.helper_model(),
        Some(model) if !is_helper => {
            ensure!(!adapter.refuses_openai_models, "Claude Code cannot run {model}. Choose one of Claude's models.");
            notice = Some(format!("Claude Code cannot run {model}, so this chat runs on {}.", settings.model));
            &settings.model
        }
        _ => &settings.model,
    };
    let model = menu.id_of(model).to_owned();
    if stays {
        pinned_installation(settings, &menu)?;
        let own = &settings.model;
        ensure!(model == *own, "This chat's conversation lives in the profile {own}. Start a new chat to use {model}.");
    } else {
        settings.fingerprint = menu.installation(&model)?.fingerprint().map(Into::into);
        settings.model = model;
    }
    Ok(notice)
}

/// The Claude Code that has this conversation. No other may resume it.
fn pinned_installation(settings: &ChatSettings, menu: &Menu) -> Result<Installation> {
    let model = &settings.model;
    let what_happened = match &settings.fingerprint {
        None if menu.has_profiles() => "This chat began before model profiles were set up".into(),
        Some(_) if !(menu.has_profiles() && menu.has(model)) => format!("This chat's model profile {model} is gone"),
        pinned => match menu.installation(model)? {
            installation if installation.fingerprint() == pinned.as_deref() => return Ok(installation),
            _ => format!("The model profile {model} has changed since this chat began"),
        },
    };
    bail!("{what_happened}, so Claude cannot go on with it. Start a new chat.")
}

pub(super) fn has_conversation(state: &ThreadState) -> bool {
    state.session.is_some() || state.forked_from.is_some() || state.parent.is_some()
}

pub(super) fn refusal(fault: anyhow::Error) -> RpcError {
    RpcError::invalid(format!("{fault:#}"))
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
        let state = &self.record.state;
        changed(state, change, &self.hub, has_conversation(state) || self.turn.is_some())
    }

    pub(super) fn adopt_settings(&mut self, settings: ChatSettings, notices: Vec<String>) {
        notices.iter().for_each(|notice| self.warn(notice));
        if settings.sandbox != self.record.state.settings.sandbox {
            self.approved_for_session.lock().clear();
        }
        let old = &self.record.state.settings;
        // Clients know nothing of these.
        let ChatSettings { agent, fingerprint, provider, overrides, .. } = old.clone();
        if *old != (ChatSettings { agent, fingerprint, provider, overrides, ..settings.clone() }) {
            let thread_settings = &settings.describe();
            self.subscribers.notify(&Notification::SettingsUpdated { thread_id: &self.record.id, thread_settings });
        }
        if *old != settings {
            (self.record.state.settings, self.state_changed) = (settings, true);
            self.save_soon();
        }
    }

    /// Fails if the thread cannot run any more.
    pub(super) fn model_options(&self) -> RpcResult<ModelOptions> {
        let (state, adapter, config) = (&self.record.state, &self.hub.settings, &self.hub.config);
        let (settings, has_begun) = (&state.settings, has_conversation(state));
        let menu = Menu::load(adapter).map_err(refusal)?;
        let installation = match state.runtime {
            Runtime::CodexProxy => Ok(Installation::Own),
            _ if has_begun => pinned_installation(settings, &menu),
            _ => menu.installation(&settings.model),
        };
        let project = self.folder.as_ref().ok().map(|folder| &folder.project);
        let keys = config.for_agent(settings.agent, project).map_err(refusal)?;
        Ok(ModelOptions {
            name: menu.name_of(&settings.model),
            effort: effort_of(settings.effort.as_deref().unwrap_or(adapter.default_effort.name()), adapter),
            show_reasoning: adapter.reasoning_visible
                && settings.summary.or(keys.summary) != Some(ReasoningSummary::None),
            installation: installation.map_err(refusal)?,
            web_search: keys.web_search,
            allows_memory: keys.allows_memory && !is_helper(state),
            compact_window: keys.compact_window,
        })
    }
}

/// Codex has levels that Claude lacks.
fn effort_of(name: &str, adapter: &Settings) -> Option<Effort> {
    adapter.effort_aliases.get(name).copied().or(match name {
        "none" => None,
        "minimal" => Some(Effort::Low),
        "ultra" | "persistent" => Some(Effort::Max),
        _ => Some(Effort::named(name).unwrap_or(adapter.default_effort)),
    })
}
