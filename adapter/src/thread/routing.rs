//! Which backend runs a thread: the one that has its conversation, else the one that its model and the route select.

use anyhow::{Result, bail, ensure};

use super::settings::{has_conversation, refusal};
use super::{Chat, Hub};
use crate::backend::{NO_CODEX, abilities_of};
use crate::config::Table;
use crate::models::{CodexMenu, Menu, Route, is_claude_model};
use crate::protocol::{PROVIDER, RpcResult};
use crate::settings::Runtime;
use crate::store::ChatSettings;

/// Takes a request's model and provider if the thread is Codex's, and returns whether it is.
/// `bound` is the backend that has its conversation.
pub(super) fn choose_codex(
    settings: &mut ChatSettings,
    (named, provider): (Option<&str>, Option<String>),
    hub: &Hub,
    bound: Option<Runtime>,
) -> Result<bool> {
    if bound.is_some() && named.is_none_or(|model| model == settings.model) {
        return Ok(bound == Some(Runtime::CodexProxy));
    }
    let (codex, route) = (CodexMenu::load(&hub.settings, &hub.config), hub.route()?.selected());
    let model = named.unwrap_or(&settings.model).to_owned();
    let is_claudes = Menu::load(&hub.settings)?.has(&model) || is_claude_model(&model) && !codex.has(&model);
    let is_offered = !is_claudes && codex.has(&model) && codex.is_open_beside(route);
    if let Some(own) = bound {
        let fits = if own == Runtime::CodexProxy { !is_claudes } else { !is_offered };
        ensure!(fits, "This chat's conversation lives in the {own} backend. Start a new chat to use {model}.");
    } else {
        let is_wanted =
            !(is_claudes && named.is_some() || hub.settings.refuses_openai_models || route == Runtime::Mock);
        settings.provider = provider.or(settings.provider.take()).filter(|_| is_wanted || route == Runtime::CodexProxy);
    }
    let is_codex = bound.map_or(is_offered || settings.provider.is_some() || route == Runtime::CodexProxy, |own| {
        own == Runtime::CodexProxy
    });
    if is_codex {
        (settings.model, settings.fingerprint) = (if is_claudes { codex.default_model() } else { model }, None);
    }
    Ok(is_codex)
}

/// Returns a provider that Codex has to be told of, and fails for one that nobody knows.
pub(super) fn custom_provider(named: Option<String>, overrides: &Table, hub: &Hub) -> Result<Option<String>> {
    let Some(provider) = named.filter(|provider| ![PROVIDER, "openai"].contains(&provider.as_str())) else {
        return Ok(None);
    };
    let is_known = CodexMenu::load(&hub.settings, &hub.config).has_provider(&provider, overrides);
    ensure!(is_known, "failed to load configuration: Model provider `{provider}` not found");
    Ok(Some(provider))
}

impl Hub {
    pub fn route(&self) -> Result<Route> {
        Ok(Route::select(&self.settings, &self.config.own()?))
    }
}

impl Chat {
    /// What runs this thread's next turn.
    pub(super) fn runtime(&self) -> RpcResult<Runtime> {
        let (state, adapter) = (&self.record.state, &self.hub.settings);
        let select = || {
            let is_bound = has_conversation(state) || self.turn.as_ref().is_some_and(|turn| turn.options.is_some());
            let own = if is_bound { state.runtime } else { self.first_runtime()? };
            ensure!(
                !adapter.mock || own == Runtime::Mock,
                "This chat runs on the {own} backend, and CLAUDE_CODEX_MOCK is set. Unset it, or start a new chat."
            );
            ensure!(own != Runtime::CodexProxy || adapter.real_codex().is_some(), NO_CODEX);
            Ok(own)
        };
        select().map_err(refusal)
    }

    fn first_runtime(&self) -> Result<Runtime> {
        let route = self.hub.route()?;
        let advice = || format!("It is selected by {}; unset that to run on Claude Code.", route.selected_by());
        let selected = route.runtime()?;
        if selected != Runtime::AgentSdkSidecar && Menu::load(&self.hub.settings)?.has_profiles() {
            bail!("A model profile cannot run on the {selected} route. {}", advice());
        }
        ensure!(
            abilities_of(selected).is_some(),
            "claude-codex cannot run turns on the {selected} route. {}",
            advice()
        );
        let is_codex = choose_codex(&mut self.record.state.settings.clone(), (None, None), &self.hub, None)?;
        Ok(if is_codex { Runtime::CodexProxy } else { selected })
    }
}
