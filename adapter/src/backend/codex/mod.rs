//! Codex's models: one real `codex app-server` for all threads, each of which has a thread of its own there.

mod driver;
mod link;
mod params;
mod session;
mod translate;

use std::sync::Arc;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::json;
use tokio::sync::Mutex;

use super::Backend;
use crate::config::Table;
use crate::models::{CATALOG_KEY, CodexModel};
use crate::settings::Settings;
use link::Link;
pub use link::OWN_CLIENT_NAME;
pub use params::CodexOptions;

pub const NO_CODEX: &str = "This chat needs the real Codex, and there is none. \
    Install it (npm install -g @openai/codex), or set CODEX_REAL to its path.";

pub struct Codex {
    settings: Arc<Settings>,
    /// Our own `-c` flags. They reach Codex with each thread, since its arguments are there for all to see.
    flags: Table,
    link: Mutex<Option<Arc<Link>>>,
}

/// A page of one of Codex's lists.
#[derive(Deserialize)]
struct Listed<T> {
    data: Vec<T>,
}

impl Codex {
    pub fn new(settings: Arc<Settings>, flags: Table) -> Arc<Self> {
        Arc::new(Self { settings, flags, link: Mutex::default() })
    }

    pub fn open(self: &Arc<Self>, session: Option<String>) -> Box<dyn Backend> {
        Box::new(session::Session::new(self.clone(), session))
    }

    /// Codex keeps a thread for as long as a fork builds on it, so such a one is only archived.
    pub fn forget(self: &Arc<Self>, session: &str) {
        let (codex, thread) = (self.clone(), json!({ "threadId": session }));
        tokio::spawn(async move {
            let link = codex.link().await?;
            match link.order("thread/delete", thread.clone()).await {
                Err(_) => link.order("thread/archive", thread).await,
                deleted => deleted,
            }
        });
    }

    /// The models that Codex itself offers.
    pub async fn models(&self) -> Result<Vec<CodexModel>> {
        Ok(self.link().await?.call::<Listed<_>>("model/list", json!({})).await?.data)
    }

    /// Starts Codex if it is not running.
    async fn link(&self) -> Result<Arc<Link>> {
        let mut current = self.link.lock().await;
        if let Some(link) = current.as_ref().filter(|link| link.ending().is_none()) {
            return Ok(link.clone());
        }
        let program = self.settings.real_codex().context(NO_CODEX)?;
        let mut argv = vec![program.display().to_string(), "app-server".into()];
        // Codex reads its catalogue only as it starts.
        argv.extend(
            self.flags.get(CATALOG_KEY).into_iter().flat_map(|file| ["-c".into(), format!("{CATALOG_KEY}={file}")]),
        );
        let link = Link::start(argv, self.settings.environment.clone()).await;
        Ok(current.insert(link.with_context(|| format!("cannot start Codex ({})", program.display()))?).clone())
    }
}
