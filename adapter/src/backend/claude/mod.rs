//! The native backend: one Claude Code process per thread, spoken to in stream-json.

mod callbacks;
mod confine;
mod conversation;
mod failure;
mod features;
mod launch;
mod live;
mod message;
mod models;
mod notices;
mod process;
mod prose;
pub mod replay;
mod review;
mod session;
mod setup;
mod shells;
mod tools;
mod transcript;
mod translate;
mod wire;

use std::sync::Arc;

use super::Backend;
use crate::settings::Settings;
use models::Catalog;
pub use models::ModelReport;
use session::Session;

/// The user's installation of Claude Code.
pub struct ClaudeCode {
    settings: Arc<Settings>,
    catalog: Catalog,
}

impl ClaudeCode {
    pub fn new(settings: Arc<Settings>) -> Arc<Self> {
        Arc::new(Self { catalog: Catalog::new(settings.home().join("claude-models.json")), settings })
    }

    /// Opens a new conversation, or the one that an earlier [`super::Event::Session`] named.
    pub fn open(self: &Arc<Self>, session: Option<String>) -> Box<dyn Backend> {
        Box::new(Session::new(self.clone(), session))
    }

    /// The models that Claude Code last reported. It is asked if it has never said.
    pub async fn models(&self, menu: &crate::models::Menu<'_>) -> Vec<ModelReport> {
        self.catalog.known_or_ask(&self.settings, menu).await
    }

    /// Claude Code's own transcript of a conversation.
    pub fn transcript(&self, session: &str) -> Option<std::path::PathBuf> {
        transcript::latest(crate::models::config_folders(&self.settings), session)
    }

    /// Deletes Claude Code's own transcript of a conversation.
    pub fn forget(&self, session: &str) {
        transcript::delete(crate::models::config_folders(&self.settings), session);
    }
}
