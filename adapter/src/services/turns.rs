//! Requests that a loaded thread's task carries out.

use futures_util::future::{BoxFuture, FutureExt};

use super::{Call, thread_id, thread_not_found};
use crate::client::{Replied, Reply};
use crate::protocol::*;
use crate::thread::Chat;

pub async fn start(call: Call, params: TurnStartParams, reply: Reply<TurnStartResponse>) -> RpcResult<Replied> {
    on_thread(&call, thread_id(&params.thread_id)?, |chat| chat.start_turn(params, reply).boxed()).await
}

pub async fn steer(call: Call, params: TurnSteerParams, reply: Reply<TurnSteerResponse>) -> RpcResult<Replied> {
    let id = thread_id(&params.thread_id)?;
    on_thread(&call, id, |chat| async { Ok(reply.send(&chat.steer(params)?)) }.boxed()).await
}

pub async fn interrupt(call: Call, params: TurnInterruptParams, reply: Reply<Empty>) -> RpcResult<Replied> {
    on_thread(&call, thread_id(&params.thread_id)?, |chat| chat.interrupt(params.turn_id, reply).boxed()).await
}

pub async fn update_settings(
    call: Call,
    params: ThreadSettingsUpdateParams,
    reply: Reply<Empty>,
) -> RpcResult<Replied> {
    on_thread(&call, thread_id(&params.thread_id)?, |chat| chat.update_settings(params.change, reply).boxed()).await
}

async fn on_thread(
    call: &Call,
    id: String,
    job: impl for<'a> FnOnce(&'a mut Chat) -> BoxFuture<'a, RpcResult<Replied>> + Send + 'static,
) -> RpcResult<Replied> {
    call.hub.with_thread(&id, job).await.unwrap_or_else(|| Err(thread_not_found(&id)))
}
