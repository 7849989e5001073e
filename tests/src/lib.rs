//! What the end-to-end tests share.

mod client;
mod host;
mod picture;
mod terminal;

pub use client::Client;
pub use host::Host;
pub use terminal::Terminal;

use std::time::Duration;

use anyhow::{Context, Result};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_mins(1);

/// Gives a wait its time limit.
pub async fn patiently<T>(awaited: &str, wait: impl Future<Output = Result<T>>) -> Result<T> {
    let outcome = tokio::time::timeout(PATIENCE, wait).await;
    outcome.map_err(Into::into).flatten().with_context(|| format!("while waiting for {awaited}"))
}
