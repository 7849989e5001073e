//! Finding and arranging stored threads.

pub mod attachments;
pub mod list;
pub mod metadata;
pub mod occurrences;
pub mod projects;
pub mod read_state;
pub mod search;
pub mod sections;
mod snippet;
pub mod timeline;

use super::Call;
use super::history::keep;
use crate::protocol::*;
use crate::store::{Database, ThreadKey};

/// Codex refuses the same thing with another code in requests about a thread.
pub(super) fn as_invalid(error: RpcError) -> RpcError {
    if error.code == bad_params("").code { RpcError::invalid(error.message) } else { error }
}

/// Returns the text trimmed.
fn filled<'a>(what: &str, text: &'a str) -> RpcResult<&'a str> {
    Some(text.trim()).filter(|text| !text.is_empty()).ok_or_else(|| bad_params(format!("{what} must not be empty")))
}

fn at_most(what: &str, text: &str, bytes: usize) -> RpcResult<()> {
    if text.len() > bytes { Err(bad_params(format!("{what} must not exceed {bytes} bytes"))) } else { Ok(()) }
}

fn invalid_cursor(cursor: &str) -> RpcError {
    RpcError::invalid(format!("invalid cursor: {cursor}"))
}

fn stored_thread(database: &Database, id: &str) -> RpcResult<ThreadKey> {
    let key = database.thread_as_stored(id)?.and_then(|record| record.key);
    key.ok_or_else(|| bad_params(format!("thread not found: {id}")))
}

/// The key of a thread that is about to be filed, which keeps it even if it has had no turn.
async fn key_for(call: &Call, id: &str, changes: &str) -> RpcResult<Option<ThreadKey>> {
    keep(call, id).await?;
    let ephemeral = || RpcError::invalid(format!("ephemeral thread does not support {changes}: {id}"));
    call.hub.find(id).await?.map(|record| record.key.ok_or_else(ephemeral)).transpose()
}
