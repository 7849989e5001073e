//! Codex's wire types: the subset that we read or build. No I/O lives here.
//!
//! A field of type `()` is one that Codex's clients expect and that is always null for us.

mod approval;
mod history;
mod item;
mod library;
mod notification;
mod permissions;
mod rpc;
mod settings;
mod thread;
mod turn;

pub use approval::*;
pub use history::*;
pub use item::*;
pub use library::*;
pub use notification::*;
pub use permissions::*;
pub use rpc::*;
pub use settings::*;
pub use thread::*;
pub use turn::*;

use std::time::{SystemTime, UNIX_EPOCH};

/// The provider of every thread. `openai` would make the App fork threads to predict prompts.
pub const PROVIDER: &str = "claude-code";

/// Milliseconds since the Unix epoch.
pub fn now_ms() -> i64 {
    let elapsed = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    elapsed.as_millis() as i64
}

/// A fresh id. The App needs version 7, which sorts by time.
pub fn new_id() -> String {
    uuid::Uuid::now_v7().to_string()
}
