//! Requests that a thread's task carries out.

use futures_util::future::{BoxFuture, FutureExt};
use serde::Deserialize;

use super::catalog::ListParams;
use super::{Call, thread_id, thread_not_found};
use crate::client::{Replied, Reply};
use crate::protocol::*;
use crate::thread::{Chat, Terminal};

/// Params that name their thread.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OnThread<P> {
    thread_id: String,
    #[serde(flatten)]
    params: P,
}

type Job<P, R> = for<'a> fn(&'a mut Chat, P, Reply<R>) -> BoxFuture<'a, RpcResult<Replied>>;

/// The handler that gives a request to its thread, which must be loaded.
pub fn on_loaded<P: Send + 'static, R: 'static>(
    job: Job<P, R>,
) -> impl Fn(Call, OnThread<P>, Reply<R>) -> BoxFuture<'static, RpcResult<Replied>> {
    move |call, OnThread { thread_id: id, params }, reply| {
        Box::pin(async move {
            let id = thread_id(&id)?;
            call.hub
                .with_thread(&id, move |chat| job(chat, params, reply))
                .await
                .unwrap_or_else(|| Err(thread_not_found(&id)))
        })
    }
}

/// The same, but a stored thread is loaded for it.
pub fn on_any<P: Send + 'static, R: 'static>(
    job: Job<P, R>,
) -> impl Fn(Call, OnThread<P>, Reply<R>) -> BoxFuture<'static, RpcResult<Replied>> {
    move |call, request, reply| {
        Box::pin(async move {
            call.hub.reload(&thread_id(&request.thread_id)?).await?;
            on_loaded(job)(call, request, reply).await
        })
    }
}

pub async fn terminals(call: Call, request: OnThread<ListParams>) -> RpcResult<List<Terminal>> {
    let id = thread_id(&request.thread_id)?;
    let terminals = call.hub.with_thread(&id, |chat| async { chat.terminals() }.boxed()).await;
    request.params.page(terminals.ok_or_else(|| thread_not_found(&id))?)
}

pub async fn queue(call: Call, request: OnThread<ListParams>) -> RpcResult<List<Queued>> {
    let id = thread_id(&request.thread_id)?;
    let queue = match call.hub.find(&id).await?.ok_or_else(|| RpcError::no_rollout(&id))?.key {
        Some(key) => call.hub.store.run(move |database| database.extras(key)).await?.queue,
        None => vec![],
    };
    request.params.page(queue)
}

pub async fn goal(call: Call, params: ThreadIdParams) -> RpcResult<GoalResponse> {
    let id = thread_id(&params.thread_id)?;
    Ok(GoalResponse { goal: call.hub.find(&id).await?.ok_or_else(|| thread_not_found(&id))?.state.goal })
}
