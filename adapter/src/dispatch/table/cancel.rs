//! Requests that their client can cancel by id.

use std::collections::HashMap;
use std::sync::Arc;

use futures_util::FutureExt;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

use super::Method;
use crate::protocol::{Empty, RequestId, RpcError, RpcResult};
use crate::services::Call;

/// The open requests of one method, by connection and id.
type Open = Arc<Mutex<HashMap<(usize, String), oneshot::Sender<()>>>>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CancelParams {
    request_id: RequestId,
}

/// A method, and the one that cancels it by dropping its handler's future. The request then fails with `message`.
pub fn cancellable<P: DeserializeOwned, R: Serialize + 'static, F: Future<Output = RpcResult<R>> + Send + 'static>(
    [name, cancel_name]: [&'static str; 2],
    message: &'static str,
    handler: impl Fn(Call, P, RequestId) -> F + Copy + Send + Sync + 'static,
) -> [Method; 2] {
    let open = Open::default();
    let to_cancel = open.clone();
    let cancel = Method::served(cancel_name, move |call, params: CancelParams| {
        to_cancel.lock().remove(&key(&call, &params.request_id)).map(|request| request.send(()));
        async { Ok(Empty {}) }
    });
    let for_request = move |id: RequestId| Method::served(name, move |call, params| handler(call, params, id.clone()));
    // Decoding happens in the order of arrival, so a cancel cannot overtake its request.
    let decode = move |call: Call, id: RequestId, params| {
        let (key, (cancel, cancelled)) = (key(&call, &id), oneshot::channel());
        let work = (for_request(id.clone()).decode)(call, id, params)?;
        let mut open = open.lock();
        open.retain(|_, request| !request.is_closed());
        open.insert(key, cancel);
        let race = async move {
            tokio::select! {
                biased;
                Ok(()) = cancelled => Err(RpcError::invalid(message)),
                outcome = work => outcome,
            }
        };
        Ok(race.boxed())
    };
    [Method { decode: Box::new(decode), ..Method::constant(name, "null") }, cancel]
}

fn key(call: &Call, request: &RequestId) -> (usize, String) {
    (Arc::as_ptr(&call.client).addr(), format!("{request:?}"))
}
