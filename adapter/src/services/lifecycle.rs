//! Opening, naming, putting away and deleting threads.

use futures_util::FutureExt;
use serde::{Deserialize, Serialize};

use super::history::{describe, find, warn_of_full_history};
use super::library::{as_invalid, projects};
use super::{Call, id_of, thread_id, thread_not_found};
use crate::client::{Replied, Reply};
use crate::protocol::*;
use crate::store::{Database, Filing, ThreadKey, ThreadRecord, ThreadState};
use crate::thread::{apply_change, initial_settings};

pub async fn start(call: Call, mut params: ThreadStartParams, reply: Reply<ThreadStartResponse>) -> RpcResult<Replied> {
    if let Some(project) = &params.project_id {
        projects::require(&call, project).await.map_err(as_invalid)?;
    }
    let (adapter, now) = (&call.hub.settings, now_ms());
    let mut state = ThreadState {
        created_ms: now,
        updated_ms: now,
        recency_ms: now,
        preview: String::new(),
        originator: call.client.name().into(),
        cli_version: adapter.version.clone(),
        thread_source: params.thread_source,
        history_mode: params.history_mode.unwrap_or_default(),
        ephemeral: params.ephemeral.unwrap_or(false),
        settings: initial_settings(adapter),
        session: None,
        usage: None,
        parent: None,
        forked_from: None,
    };
    call.hub.config.fill_in(&mut params.change, params.config, None)?;
    let (settings, notices) = apply_change(&state, params.change, adapter)?;
    state.settings = settings;
    let (id, filing) = (new_id(), Filing::in_project(params.project_id));
    let thread = call.hub.load(ThreadRecord { key: None, id: id.clone(), name: None, archived: false, filing, state });
    thread.run(|chat| chat.open(call.client, reply, notices).boxed()).await.ok_or_else(|| thread_not_found(&id))
}

pub async fn resume(
    call: Call,
    mut params: ThreadResumeParams,
    reply: Reply<ThreadResumeResponse>,
) -> RpcResult<Replied> {
    let id = id_of("session", &params.thread_id)?;
    let (key, record) = stored(&call, &id).await?;
    call.hub.config.fill_in(&mut params.change, params.config.take(), Some(&record.state.settings.cwd))?;
    if record.archived {
        return Err(RpcError::invalid(format!(
            "session {id} is archived. Run `codex unarchive {id}` to unarchive it first."
        )));
    }
    if !params.exclude_turns {
        warn_of_full_history(&call, &record, "use `excludeTurns: true`");
    }
    if call.hub.status(&id) == ThreadStatus::NotLoaded {
        claim(&call, key, &id).await?;
        // Its last server may have written to it until it let go.
        call.hub.load(stored(&call, &id).await?.1);
        call.hub.clients.notify(&Notification::StatusChanged { thread_id: &id, status: &ThreadStatus::Idle });
    }
    let resumed = call.hub.with_thread(&id, |chat| chat.resume(call.client, params, reply).boxed()).await;
    resumed.unwrap_or_else(|| Err(RpcError::invalid(format!("thread {id} is closing; retry thread/resume"))))
}

#[derive(Serialize)]
pub struct UnsubscribeResponse {
    status: &'static str,
}

pub async fn unsubscribe(call: Call, params: ThreadIdParams) -> RpcResult<UnsubscribeResponse> {
    let id = thread_id(&params.thread_id)?;
    let status = match call.hub.with_thread(&id, |chat| async move { chat.unsubscribe(&call.client) }.boxed()).await {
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
    let record = find(&call, &id).await?.ok_or_else(|| RpcError::no_rollout(&id))?;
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
    let (key, record) = stored(&call, &id).await?;
    if record.archived {
        return Err(RpcError::no_rollout(&id));
    }
    close_and(&call, key, &id, move |database| database.set_archived(key, true)).await?;
    let replied = reply.send(&Empty {});
    call.hub.clients.notify(&Notification::Archived { thread_id: &id });
    Ok(replied)
}

pub async fn unarchive(call: Call, params: ThreadIdParams, reply: Reply<ThreadResponse>) -> RpcResult<Replied> {
    let id = id_of("session", &params.thread_id)?;
    let Some(record @ ThreadRecord { key: Some(key), archived: true, .. }) = find(&call, &id).await? else {
        return Err(RpcError::invalid(format!("no archived rollout found for thread id {id}")));
    };
    call.hub.store.run(move |database| database.set_archived(key, false)).await?;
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
    match find(&call, &id).await? {
        Some(ThreadRecord { key: Some(key), state, .. }) => {
            close_and(&call, key, &id, move |database| database.delete_thread(key)).await?;
            state.session.inspect(|session| call.hub.claude.forget(session));
        }
        Some(_) => drop(call.hub.with_thread(&id, |chat| chat.close().boxed()).await),
        None if params.missing_rollout_recovery.is_some() => {}
        None => return Err(RpcError::no_rollout(&id)),
    }
    let replied = reply.send(&Empty {});
    call.hub.clients.notify(&Notification::Deleted { thread_id: &id });
    Ok(replied)
}

async fn stored(call: &Call, id: &str) -> RpcResult<(ThreadKey, ThreadRecord)> {
    find(call, id).await?.and_then(|record| Some((record.key?, record))).ok_or_else(|| RpcError::no_rollout(id))
}

async fn claim(call: &Call, key: ThreadKey, id: &str) -> RpcResult<()> {
    match call.hub.store.run(move |database| database.claim(key)).await? {
        true => Ok(()),
        false => Err(RpcError::invalid(format!("thread {id} already has an active writer"))),
    }
}

/// Closes a thread, and changes it while no server has it loaded.
async fn close_and(
    call: &Call,
    key: ThreadKey,
    id: &str,
    change: impl FnOnce(&mut Database) -> anyhow::Result<()> + Send + 'static,
) -> RpcResult<()> {
    call.hub.with_thread(id, |chat| chat.close().boxed()).await;
    claim(call, key, id).await?;
    Ok(call.hub.store.run(move |database| change(database).and(database.release(key))).await?)
}
