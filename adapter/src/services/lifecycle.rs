//! Opening, naming, putting away and deleting threads.

use futures_util::FutureExt;
use serde::{Deserialize, Serialize};

use super::history::{describe, warn_of_full_history};
use super::library::{as_invalid, projects};
use super::{Call, id_of, thread_id, thread_not_found};
use crate::client::{Replied, Reply};
use crate::protocol::*;
use crate::settings::absolute;
use crate::store::{Cut, Database, Extras, ThreadKey, ThreadRecord, ThreadState};
use crate::system::worktree::Worktree;
use crate::thread::{Chat, apply_change, initial_settings};

pub async fn start(call: Call, mut params: ThreadStartParams, reply: Reply<ThreadStartResponse>) -> RpcResult<Replied> {
    if let Some(project) = &params.project_id {
        projects::require(&call, project).await.map_err(as_invalid)?;
    }
    let adapter = &call.hub.settings;
    let state = ThreadState {
        thread_source: params.thread_source,
        history_mode: params.history_mode.unwrap_or_default(),
        ephemeral: params.ephemeral.unwrap_or(false),
        ..ThreadState::new(initial_settings(adapter), call.client.name().into(), adapter.version.clone())
    };
    let (mut record, mut notices) = (ThreadRecord::new(state, params.project_id), vec![]);
    call.hub.config.fill_in(&mut params.change, params.config, None)?;
    if adapter.auto_worktree && !record.state.ephemeral {
        let cwd = params.change.cwd.get_or_insert(record.state.settings.cwd.clone());
        match Worktree::add(cwd, &absolute(&adapter.worktree_root), &record.id).await {
            Ok(worktree) => record.state.worktree = worktree,
            Err(error) => notices
                .push(format!("This chat works in {} itself, since no worktree could be made: {error}", cwd.display())),
        }
    }
    let (settings, more) = apply_change(&record.state, params.change, &call.hub)?;
    record.state.settings = settings;
    notices.extend(more);
    let extras = Extras { client_tools: params.dynamic_tools.unwrap_or_default(), ..Extras::default() };
    open(call, (record, extras), vec![], reply, notices).await
}

pub async fn fork(call: Call, mut params: ThreadForkParams, reply: Reply<ThreadStartResponse>) -> RpcResult<Replied> {
    let cut = match (params.last_turn_id, params.before_turn_id) {
        (Some(_), Some(_)) => return Err(RpcError::invalid("`beforeTurnId` cannot be combined with `lastTurnId`")),
        (Some(turn), None) => Cut::After(turn),
        (None, Some(turn)) => Cut::Before(turn),
        (None, None) => Cut::Nowhere,
    };
    let (key, source) = call.hub.stored(&id_of("session", &params.thread_id)?).await?;
    call.hub.config.fill_in(&mut params.change, params.config, Some(&source.state.settings.cwd))?;
    let mut fork = source.offspring();
    let state = &mut fork.state;
    (state.forked_from, state.leader) = (Some(source.id.clone()), source.state.leader.clone());
    (state.ephemeral, state.thread_source, state.originator) =
        (params.ephemeral, params.thread_source, call.client.name().into());
    let (settings, notices) = apply_change(state, params.change, &call.hub)?;
    state.settings = settings;

    let (fork, extras) = call.hub.fork(source, key, cut, fork).await?;
    let mut turns = vec![];
    if let (Some(key), false) = (fork.key, params.exclude_turns) {
        warn_of_full_history(&call, &fork, "use `excludeTurns: true`");
        turns = call.hub.store.run(move |database| database.all_turns(key)).await?;
    }
    open(call, (fork, extras), turns, reply, notices).await
}

async fn open(
    call: Call,
    (record, extras): (ThreadRecord, Extras),
    turns: Vec<Turn>,
    reply: Reply<ThreadStartResponse>,
    notices: Vec<String>,
) -> RpcResult<Replied> {
    let id = record.id.clone();
    let thread = call.hub.load(record, extras);
    thread.run(|chat| chat.open(call.client, turns, reply, notices).boxed()).await.ok_or_else(|| thread_not_found(&id))
}

pub async fn resume(
    call: Call,
    mut params: ThreadResumeParams,
    reply: Reply<ThreadResumeResponse>,
) -> RpcResult<Replied> {
    let id = id_of("session", &params.thread_id)?;
    let (_, record) = call.hub.stored(&id).await?;
    call.hub.config.fill_in(&mut params.change, params.config.take(), Some(&record.state.settings.cwd))?;
    if !params.exclude_turns && !record.archived {
        warn_of_full_history(&call, &record, "use `excludeTurns: true`");
    }
    call.hub.reload(&id).await?;
    let resumed = call.hub.with_thread(&id, |chat| chat.resume(call.client, params, reply).boxed()).await;
    resumed.unwrap_or_else(|| Err(RpcError::invalid(format!("thread {id} is closing; retry thread/resume"))))
}

#[derive(Serialize)]
pub struct UnsubscribeResponse {
    status: &'static str,
}

pub async fn unsubscribe(call: Call, params: ThreadIdParams) -> RpcResult<UnsubscribeResponse> {
    let id = thread_id(&params.thread_id)?;
    let status = match call.hub.with_thread(&id, |chat| chat.unsubscribe(call.client)).await {
        Some(true) => "unsubscribed",
        Some(false) => "notSubscribed",
        None => "notLoaded",
    };
    Ok(UnsubscribeResponse { status })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NameParams {
    thread_id: String,
    name: String,
}

pub async fn set_name(call: Call, params: NameParams, reply: Reply<Empty>) -> RpcResult<Replied> {
    let (id, name) = (thread_id(&params.thread_id)?, params.name.trim());
    if name.is_empty() {
        return Err(RpcError::invalid("thread name must not be empty"));
    }
    let record = call.hub.find(&id).await?.ok_or_else(|| RpcError::no_rollout(&id))?;
    let (for_store, for_task) = (name.to_owned(), name.to_owned());
    if let Some(key) = record.key {
        call.hub.store.run(move |database| database.rename(key, &for_store)).await?;
    }
    call.hub.with_thread(&id, |chat| async { chat.record().name = Some(for_task) }.boxed()).await;
    let replied = reply.send(&Empty {});
    call.hub.clients.notify(&Notification::NameUpdated { thread_id: &id, thread_name: name });
    Ok(replied)
}

pub async fn archive(call: Call, params: ThreadIdParams, reply: Reply<Empty>) -> RpcResult<Replied> {
    let id = id_of("session", &params.thread_id)?;
    let (key, record) = call.hub.stored(&id).await?;
    if record.archived {
        return Err(RpcError::no_rollout(&id));
    }
    let archived = close_and(&call, key, &id, |database, key| database.set_archived(key, true)).await?;
    let replied = reply.send(&Empty {});
    archived.iter().for_each(|thread_id| call.hub.clients.notify(&Notification::Archived { thread_id }));
    Ok(replied)
}

pub async fn unarchive(call: Call, params: ThreadIdParams, reply: Reply<ThreadResponse>) -> RpcResult<Replied> {
    let id = id_of("session", &params.thread_id)?;
    let Some(record @ ThreadRecord { key: Some(key), archived: true, .. }) = call.hub.find(&id).await? else {
        return Err(RpcError::invalid(format!("no archived rollout found for thread id {id}")));
    };
    let keys = descendants(&call, &id).await?.into_iter().map(|(key, _)| key);
    call.hub.store.run(move |database| keys.chain([key]).try_for_each(|key| database.set_archived(key, false))).await?;
    let replied = reply.send(&ThreadResponse { thread: describe(&call, record) });
    call.hub.clients.notify(&Notification::Unarchived { thread_id: &id });
    Ok(replied)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DeleteParams {
    thread_id: String,
    /// The App's second try, for a thread that only it still lists. The schema lacks this field.
    missing_rollout_recovery: Option<serde::de::IgnoredAny>,
}

pub async fn delete(call: Call, params: DeleteParams, reply: Reply<Empty>) -> RpcResult<Replied> {
    let id = thread_id(&params.thread_id)?;
    let mut deleted = vec![id.clone()];
    match call.hub.find(&id).await? {
        Some(ThreadRecord { key: Some(key), state, .. }) => {
            deleted = close_and(&call, key, &id, Database::delete_thread).await?;
            state.session.inspect(|session| call.hub.backends.forget(state.runtime, session));
        }
        Some(_) => drop(call.hub.with_thread(&id, Chat::close).await),
        None if params.missing_rollout_recovery.is_some() => {}
        None => return Err(RpcError::no_rollout(&id)),
    }
    let replied = reply.send(&Empty {});
    deleted.iter().for_each(|thread_id| call.hub.clients.notify(&Notification::Deleted { thread_id }));
    Ok(replied)
}

/// The stored threads of a thread's subagents, and of theirs.
async fn descendants(call: &Call, id: &str) -> RpcResult<Vec<(ThreadKey, String)>> {
    let id = id.to_owned();
    Ok(call.hub.store.run(move |database| database.descendants(&id)).await?)
}

/// Closes a thread and its subagents', and changes each while no server has it loaded. Returns their ids.
async fn close_and(
    call: &Call,
    key: ThreadKey,
    id: &str,
    change: fn(&Database, ThreadKey) -> anyhow::Result<()>,
) -> RpcResult<Vec<String>> {
    call.hub.with_thread(id, Chat::close).await;
    let mut changed = vec![];
    for (key, id) in std::iter::once((key, id.to_owned())).chain(descendants(call, id).await?) {
        call.hub.with_thread(&id, Chat::close).await;
        call.hub.claim(key, &id).await?;
        call.hub.store.run(move |database| change(database, key).and(database.release(key))).await?;
        changed.push(id);
    }
    Ok(changed)
}
