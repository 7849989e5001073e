//! Reading threads, loaded or not.

use futures_util::FutureExt;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{Call, thread_id};
use crate::protocol::*;
use crate::store::{ThreadKey, ThreadRecord, Window};

const MAX_ITEM_IDS: usize = 100;

pub async fn read(call: Call, params: ThreadReadParams) -> RpcResult<ThreadReadResponse> {
    let record = existing(&call, &params.thread_id).await?;
    let mut turns = vec![];
    // The App waits for ever for a subagent's turns, though it does not ask for them.
    if let (Some(key), Some(_), true) = (record.key, &record.state.parent, call.client.is_desktop_app()) {
        turns = call.hub.store.run(move |database| database.all_turns(key)).await?;
    } else if params.include_turns {
        if record.state.ephemeral {
            return Err(RpcError::invalid("ephemeral threads do not support includeTurns"));
        }
        warn_of_full_history(&call, &record, "omit `includeTurns` or set it to `false`");
        match record.key {
            Some(key) => turns = call.hub.store.run(move |database| database.all_turns(key)).await?,
            None => keep(&call, &record.id).await?,
        }
    }
    Ok(ThreadReadResponse { read_state: record.read_state(), thread: Thread { turns, ..describe(&call, record) } })
}

pub async fn turns(call: Call, params: TurnsListParams) -> RpcResult<Page<Turn>> {
    let key = stored_key(&call, &params.thread_id, "thread/turns/list").await?;
    let (window, view) =
        (Window::new(&params.query.page, Direction::Desc)?, params.query.items_view.unwrap_or_default());
    Ok(call.hub.store.run(move |database| database.turns(key, window, view)).await?)
}

pub async fn items(call: Call, params: ItemsListParams) -> RpcResult<Page<ItemEntry>> {
    let key = stored_key(&call, &params.thread_id, "thread/items/list").await?;
    let ItemsListParams { turn_id, limit, sort_direction, .. } = params;
    let window = |cursor| Window::new(&PageQuery { cursor, limit, sort_direction }, Direction::Asc);
    let window = match params.cursor {
        None => window(None)?,
        Some(ItemsCursor::Opaque(cursor)) => window(Some(cursor))?,
        Some(ItemsCursor::After { item_id }) => {
            let turn = turn_id.clone().ok_or(bad_params("turnId is required when cursor is an item anchor"))?;
            let anchor = call.hub.store.run(move |database| database.item_key(key, &turn, &item_id)).await?;
            let unknown = bad_params("cursor.itemId does not identify an item in the requested history scope");
            window(None)?.after(anchor.ok_or(unknown)?)
        }
    };
    Ok(call.hub.store.run(move |database| database.items(key, turn_id.as_deref(), window)).await?)
}

/// The older form of [`items`], whose entries are bare items.
pub async fn turn_items(call: Call, params: ItemsListParams) -> RpcResult<Page<Box<RawValue>>> {
    items(call, params).await?.try_map(|entry| Ok(entry.item))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ItemsReadParams {
    thread_id: String,
    turn_id: String,
    item_ids: Vec<String>,
}

#[derive(Serialize)]
pub struct ItemsReadResponse {
    data: Vec<ItemEntry>,
}

pub async fn read_items(call: Call, params: ItemsReadParams) -> RpcResult<ItemsReadResponse> {
    if !(1..=MAX_ITEM_IDS).contains(&params.item_ids.len()) {
        return Err(RpcError::invalid(format!("itemIds must contain 1 to {MAX_ITEM_IDS} IDs")));
    }
    let key = stored_key(&call, &params.thread_id, "thread/items/read").await?;
    let data = call.hub.store.run(move |database| database.items_by_id(key, &params.turn_id, &params.item_ids)).await?;
    Ok(ItemsReadResponse { data })
}

/// Stores a loaded thread that has had no turn yet, unless it is ephemeral.
pub(super) async fn keep(call: &Call, id: &str) -> RpcResult<()> {
    Ok(call.hub.with_thread(id, |chat| chat.keep().boxed()).await.unwrap_or(Ok(()))?)
}

pub(super) fn describe(call: &Call, record: ThreadRecord) -> Thread {
    let status = call.hub.status(&record.id);
    record.describe(status)
}

pub(super) fn warn_of_full_history(call: &Call, record: &ThreadRecord, instead: &str) {
    if record.state.history_mode == HistoryMode::Paginated {
        let summary = &format!(
            "Full-history hydration is deprecated for paginated threads; {instead}, \
             then page with `thread/turns/list` and `thread/items/list`."
        );
        call.client.notify(&Notification::Deprecation { summary, details: () });
    }
}

pub(super) async fn existing(call: &Call, id: &str) -> RpcResult<ThreadRecord> {
    let id = thread_id(id)?;
    call.hub.find(&id).await?.ok_or_else(|| RpcError::invalid(format!("thread not loaded: {id}")))
}

pub(super) async fn stored_key(call: &Call, id: &str, method: &str) -> RpcResult<ThreadKey> {
    let ThreadRecord { key, id, state, .. } = existing(call, id).await?;
    key.ok_or_else(|| match state.ephemeral {
        true => RpcError::invalid(format!("ephemeral threads do not support {method}")),
        false => RpcError::invalid(format!(
            "thread {id} is not materialized yet; {method} is unavailable before first user message"
        )),
    })
}
