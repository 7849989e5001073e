//! Reading threads, loaded or not.

use futures_util::FutureExt;

use super::{Call, thread_id};
use crate::protocol::*;
use crate::settings::absolute;
use crate::store::{ThreadFilter, ThreadKey, ThreadRecord, Window};

pub async fn list(call: Call, params: ThreadListParams) -> RpcResult<Page<Thread>> {
    let window = Window::new(&params.page, Direction::Desc)?;
    let non_empty = |list: Option<Vec<String>>| list.filter(|list| !list.is_empty());
    let leaves_out = |list, ours: &str| non_empty(list).is_some_and(|list| !list.iter().any(|entry| entry == ours));
    // Every thread has the same provider and source, and none belongs to anything.
    let owners = [
        params.section_id,
        params.project_id,
        params.parent_thread_id,
        params.ancestor_thread_id,
        params.attached_to_thread_id,
    ];
    if leaves_out(params.model_providers, PROVIDER)
        || leaves_out(params.source_kinds, THREAD_SOURCE)
        || owners.iter().any(Option::is_some)
    {
        return Ok(Page::empty());
    }
    let filter = ThreadFilter {
        archived: params.archived.unwrap_or(false),
        folders: params.cwd.map(|folders| match folders {
            Folders::One(folder) => vec![absolute(&folder)],
            Folders::Several(folders) => folders.iter().map(|folder| absolute(folder)).collect(),
        }),
        originators: non_empty(params.originators),
        included: params.included_thread_ids,
        excluded: params.excluded_thread_ids,
        title_contains: params.search_term,
    };
    let sort = params.sort_key.unwrap_or_default();
    let page = call.hub.store.run(move |database| database.threads(&filter, sort, window)).await?;
    page.try_map(|record| Ok(Thread { can_accept_direct_input: None, ..describe(&call, record) }))
}

pub async fn read(call: Call, params: ThreadReadParams) -> RpcResult<ThreadResponse> {
    let record = existing(&call, &params.thread_id).await?;
    let mut turns = vec![];
    if params.include_turns {
        if record.state.ephemeral {
            return Err(RpcError::invalid("ephemeral threads do not support includeTurns"));
        }
        warn_of_full_history(&call, &record, "omit `includeTurns` or set it to `false`");
        if let Some(key) = record.key {
            turns = call.hub.store.run(move |database| database.all_turns(key)).await?;
        }
    }
    Ok(ThreadResponse { thread: Thread { turns, ..describe(&call, record) } })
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
            let refusal = |reason| RpcError { code: -32602, ..RpcError::invalid(reason) };
            let turn = turn_id.clone().ok_or(refusal("turnId is required when cursor is an item anchor"))?;
            let anchor = call.hub.store.run(move |database| database.item_key(key, &turn, &item_id)).await?;
            let unknown = refusal("cursor.itemId does not identify an item in the requested history scope");
            window(None)?.after(anchor.ok_or(unknown)?)
        }
    };
    Ok(call.hub.store.run(move |database| database.items(key, turn_id.as_deref(), window)).await?)
}

/// A loaded thread as its task has it, or else as it is stored.
pub(super) async fn find(call: &Call, id: &str) -> RpcResult<Option<ThreadRecord>> {
    if let Some(record) = call.hub.with_thread(id, |chat| chat.snapshot().boxed()).await {
        return Ok(Some(record));
    }
    let id = id.to_owned();
    Ok(call.hub.store.run(move |database| database.thread(&id)).await?)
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

async fn existing(call: &Call, id: &str) -> RpcResult<ThreadRecord> {
    let id = thread_id(id)?;
    find(call, &id).await?.ok_or_else(|| RpcError::invalid(format!("thread not loaded: {id}")))
}

async fn stored_key(call: &Call, id: &str, method: &str) -> RpcResult<ThreadKey> {
    let ThreadRecord { key, id, state, .. } = existing(call, id).await?;
    key.ok_or_else(|| match state.ephemeral {
        true => RpcError::invalid(format!("ephemeral threads do not support {method}")),
        false => RpcError::invalid(format!(
            "thread {id} is not materialized yet; {method} is unavailable before first user message"
        )),
    })
}
