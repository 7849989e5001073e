//! What clients can choose from: modes and permission profiles.

use serde::{Deserialize, Serialize};

use super::Call;
use crate::protocol::*;

#[derive(Deserialize)]
pub struct ListParams {
    cursor: Option<String>,
    limit: Option<usize>,
}

impl ListParams {
    /// A page of a short list, whose cursors are offsets.
    pub(super) fn page<T>(&self, all: Vec<T>) -> RpcResult<List<T>> {
        let parse = |text: &String| text.parse().map_err(|_| RpcError::invalid(format!("invalid cursor: {text}")));
        let start: usize = self.cursor.as_ref().map_or(Ok(0), parse)?;
        let end = start.saturating_add(self.limit.unwrap_or(usize::MAX).max(1));
        let next_cursor = (end < all.len()).then(|| end.to_string());
        Ok(List { data: all.into_iter().take(end).skip(start).collect(), next_cursor })
    }
}

#[derive(Serialize)]
pub struct Data<T> {
    data: Vec<T>,
}

#[derive(Serialize)]
pub struct ModeOption {
    name: &'static str,
    mode: Mode,
    model: (),
    reasoning_effort: (),
}

pub async fn collaboration_modes(_: Call, _: Empty) -> RpcResult<Data<ModeOption>> {
    let option = |(name, mode)| ModeOption { name, mode, model: (), reasoning_effort: () };
    Ok(Data { data: [("Plan", Mode::Plan), ("Default", Mode::Default)].map(option).into() })
}

#[derive(Serialize)]
pub struct Profile {
    id: &'static str,
    description: (),
    allowed: bool,
}

pub async fn permission_profiles(_: Call, params: ListParams) -> RpcResult<List<Profile>> {
    params.page(SandboxMode::ALL.map(|mode| Profile { id: mode.profile(), description: (), allowed: true }).into())
}

pub async fn loaded_threads(call: Call, params: ListParams) -> RpcResult<List<String>> {
    let mut ids = call.hub.loaded_ids();
    if let Some(cursor) = &params.cursor {
        let after = super::thread_id(cursor).map_err(|_| RpcError::invalid(format!("invalid cursor: {cursor}")))?;
        ids.retain(|id| *id > after);
    }
    let page = ListParams { cursor: None, ..params }.page(ids)?;
    Ok(List { next_cursor: page.next_cursor.and(page.data.last().cloned()), data: page.data })
}
