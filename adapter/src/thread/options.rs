//! What a backend needs to know to run a thread's next turn.

use serde_json::Value;

use super::Chat;
use super::settings::is_helper;
use crate::backend::TurnOptions;
use crate::policy::briefing;
use crate::protocol::*;

impl Chat {
    /// Reads the folder's configuration again, which then holds for the whole turn.
    pub(super) async fn turn_options(&mut self, output_schema: Option<Value>) -> RpcResult<TurnOptions> {
        self.folder = self.hub.config.in_folder(&self.record.state.settings.cwd).map_err(|fault| format!("{fault:#}"));
        let (limits, model, setup) = (self.limits().await, self.model_options()?, self.setup().await?);
        let settings = &self.record.state.settings;
        Ok(TurnOptions {
            cwd: settings.cwd.clone(),
            model,
            setup,
            output_schema,
            answer_only: is_helper(&self.record.state),
            trusts_project: self.folder.as_ref().is_ok_and(|folder| folder.project.is_trusted()),
            is_confined: limits.bounds.is_some(),
            auto_review: settings.reviewer == Reviewer::AutoReview && limits.bounds.is_some(),
            briefing: briefing::of(&limits),
        })
    }
}
