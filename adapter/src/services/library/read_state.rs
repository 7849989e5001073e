//! Marking a thread read or unread.

use serde::{Deserialize, Serialize};

use crate::protocol::*;
use crate::services::Call;
use crate::services::history::existing;
use crate::store::Database;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct UpdateParams {
    thread_id: String,
    expected_revision: String,
    operation: Operation,
}

#[derive(PartialEq, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Operation {
    Read,
    Unread,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct UpdateResponse {
    read_state: ReadState,
}

pub async fn update(call: Call, params: UpdateParams) -> RpcResult<UpdateResponse> {
    let id = existing(&call, &params.thread_id).await?.id;
    let thread = id.clone();
    let mark = move |database: &mut Database| {
        let stored = database.thread_as_stored(&thread)?.and_then(|record| record.key.zip(record.read_state()));
        let (key, current) = stored.ok_or_else(|| RpcError::invalid("thread read state unavailable"))?;
        if current.revision != params.expected_revision {
            return Err(RpcError::invalid("read state changed"));
        }
        Ok(database.set_first_unread(key, (params.operation == Operation::Unread).then_some(Unread::ThreadStart))?)
    };
    let read_state = call.hub.store.change(mark).await?;
    call.hub.clients.notify(&LibraryNotice::ReadState { thread_id: &id, read_state: &read_state });
    Ok(UpdateResponse { read_state })
}
