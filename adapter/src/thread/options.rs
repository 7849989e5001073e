//! What a backend needs to know to run a thread's next turn.

use serde_json::Value;

use super::Chat;
use super::settings::is_helper;
use super::turn::ActiveTurn;
use crate::backend::{Ability, CodexOptions, TurnOptions};
use crate::client::{Replied, Reply};
use crate::config::merge;
use crate::policy::briefing;
use crate::protocol::*;
use crate::settings::Runtime;

impl Chat {
    /// Changes the running turn alone.
    pub async fn adjust_turn(
        &mut self,
        params: TurnSettingsParams,
        reply: Reply<TurnSettingsResponse>,
    ) -> RpcResult<Replied> {
        let TurnSettingsParams { turn_id, model, effort, summary, approvals_reviewer } = params;
        let Some(ActiveTurn { options: Some(options), own_settings, .. }) =
            self.turn.as_ref().filter(|turn| turn.head.id == turn_id)
        else {
            return Ok(reply.send(&TurnSettingsResponse::TargetUnavailable));
        };
        let (mut options, mut settings) =
            (options.clone(), own_settings.clone().unwrap_or_else(|| self.record.state.settings.clone()));
        // The turn's settings stand in for the thread's while its options are worked out.
        std::mem::swap(&mut settings, &mut self.record.state.settings);
        let changed =
            self.changed_settings(SettingsChange { model, effort, summary, approvals_reviewer, ..Default::default() });
        let model = changed.and_then(|(changed, _)| {
            self.record.state.settings = changed;
            self.model_options()
        });
        std::mem::swap(&mut settings, &mut self.record.state.settings);
        (options.model, options.auto_review) =
            (model?, settings.reviewer == Reviewer::AutoReview && options.is_confined);
        options.codex.iter_mut().for_each(|codex| codex.settings = settings.clone());
        let Some(turn) = self.turn.as_mut().filter(|_| self.backend.adjust(&options)) else {
            return Ok(reply.send(&TurnSettingsResponse::TargetUnavailable));
        };
        (turn.options, turn.own_settings) = (Some(options), Some(settings));
        Ok(reply.send(&TurnSettingsResponse::Applied))
    }

    /// Reads the folder's configuration again, which then holds for the whole turn.
    /// A thread that has no conversation yet gets the backend that is now selected.
    pub(super) async fn turn_options(&mut self, output_schema: Option<Value>) -> RpcResult<TurnOptions> {
        self.folder = self.hub.config.in_folder(&self.record.state.settings.cwd).map_err(|fault| format!("{fault:#}"));
        let runtime = self.runtime()?;
        self.require_fit(runtime, output_schema.is_some())?;
        if runtime != self.record.state.runtime {
            self.backend.stop().await;
            self.backend = self.hub.backends.open(runtime, None);
            (self.record.state.runtime, self.state_changed) = (runtime, true);
        }
        let is_codex = runtime == Runtime::CodexProxy;
        let limits = if is_codex { None } else { Some(self.limits().await) };
        let is_confined = limits.as_ref().is_some_and(|limits| limits.bounds.is_some());
        let (model, setup) = (self.model_options()?, self.setup().await?);
        let settings = &self.record.state.settings;
        Ok(TurnOptions {
            cwd: settings.cwd.clone(),
            model,
            setup,
            output_schema,
            answer_only: is_helper(&self.record.state),
            trusts_project: self.folder.as_ref().is_ok_and(|folder| folder.project.is_trusted()),
            tools: if runtime.can(Ability::HostedTools) { self.tool_servers() } else { vec![] },
            is_planning: settings.mode == Mode::Plan,
            is_confined,
            auto_review: settings.reviewer == Reviewer::AutoReview && is_confined,
            briefing: limits.as_ref().map_or_default(briefing::of),
            codex: is_codex.then(|| self.codex_options()).transpose()?,
        })
    }

    fn codex_options(&self) -> RpcResult<CodexOptions> {
        let (state, adapter, mut config) = (&self.record.state, &self.hub.settings, self.hub.config.saved()?);
        if !adapter.app_mcp_servers {
            config.shift_remove("mcp_servers");
        }
        merge(&mut config, self.hub.config.flags.clone());
        // Then we run the program, with the ids that clients know.
        if adapter.codex_notify {
            config.insert("notify".into(), Value::Array(vec![]));
        }
        let is_ephemeral = state.ephemeral && state.forked_from.is_none();
        Ok(CodexOptions { settings: state.settings.clone(), is_ephemeral, config })
    }
}
