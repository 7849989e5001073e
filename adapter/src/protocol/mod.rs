//! Codex's wire types: the subset that we read or build. No I/O lives here.
//!
//! A field of type `()` is one that Codex's clients expect and that is always null for us.

mod agenda;
mod approval;
mod command;
mod history;
mod hook;
mod item;
mod library;
mod notification;
mod permissions;
mod question;
mod review;
mod rpc;
mod settings;
mod subagent;
mod thread;
mod tool;
mod turn;

pub use agenda::*;
pub use approval::*;
pub use command::*;
pub use history::*;
pub use hook::*;
pub use item::*;
pub use library::*;
pub use notification::*;
pub use permissions::*;
pub use question::*;
pub use review::*;
pub use rpc::*;
pub use settings::*;
pub use subagent::*;
pub use thread::*;
pub use tool::*;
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
