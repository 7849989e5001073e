//! What clients keep with a thread. The adapter stores it and never reads it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{at_most, filled, stored_thread};
use crate::client::{Replied, Reply};
use crate::protocol::*;
use crate::services::{Call, thread_id};
use crate::store::{Database, Window};

const MAX_IDENTITY_BYTES: usize = 256;
const MAX_PAYLOAD_BYTES: usize = 64 << 10;
const MAX_PER_THREAD: u32 = 100;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AddParams {
    thread_id: String,
    #[serde(flatten)]
    identity: AttachmentIdentity,
    payload: Value,
}

#[derive(Serialize)]
pub struct AddResponse {
    outcome: Outcome,
    attachment: Attachment,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
enum Outcome {
    Created,
    Existing,
}

pub async fn add(call: Call, params: AddParams, reply: Reply<AddResponse>) -> RpcResult<Replied> {
    let (id, identity) = (thread_id(&params.thread_id)?, checked(params.identity)?);
    let payload = serde_json::value::to_raw_value(&params.payload).map_err(anyhow::Error::from)?;
    at_most("attachment payload", payload.get(), MAX_PAYLOAD_BYTES)?;
    let thread = id.clone();
    let add = move |database: &mut Database| {
        let thread = stored_thread(database, &thread)?;
        if let Some(attachment) = database.attachment(thread, &identity)? {
            return Ok(AddResponse { outcome: Outcome::Existing, attachment });
        }
        if database.count_attachments(thread)? >= MAX_PER_THREAD {
            return Err(bad_params(format!("thread attachment identity count exceeds {MAX_PER_THREAD}")));
        }
        let attachment = Attachment { id: new_id(), identity, payload, created_at: now_ms() / 1000 };
        database.add_attachment(thread, &attachment)?;
        Ok(AddResponse { outcome: Outcome::Created, attachment })
    };
    let added = call.hub.store.change(add).await?;
    let replied = reply.send(&added);
    if added.outcome == Outcome::Created {
        announce(&call, &id, &added.attachment.id, &added.attachment.identity, "created");
    }
    Ok(replied)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RemoveParams {
    thread_id: String,
    #[serde(flatten)]
    identity: AttachmentIdentity,
}

pub async fn remove(call: Call, params: RemoveParams, reply: Reply<Empty>) -> RpcResult<Replied> {
    let (id, identity) = (thread_id(&params.thread_id)?, checked(params.identity)?);
    let (thread, wanted) = (id.clone(), identity.clone());
    let remove =
        move |database: &mut Database| Ok(database.remove_attachment(stored_thread(database, &thread)?, &wanted)?);
    let removed = call.hub.store.change(remove).await?;
    let replied = reply.send(&Empty {});
    removed.inspect(|attachment| announce(&call, &id, attachment, &identity, "deleted"));
    Ok(replied)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ListParams {
    thread_id: String,
    #[serde(flatten)]
    page: PageQuery,
}

pub async fn list(call: Call, params: ListParams) -> RpcResult<List<Attachment>> {
    let (id, window) = (thread_id(&params.thread_id)?, window(&params.page)?);
    Ok(call.hub.store.run(move |database| database.attachments(&id, window)).await?.into())
}

#[derive(Deserialize)]
pub struct OwnersParams {
    #[serde(flatten)]
    identity: AttachmentIdentity,
    #[serde(flatten)]
    page: PageQuery,
    archived: Option<bool>,
}

pub async fn owners(call: Call, params: OwnersParams) -> RpcResult<List<AttachmentOwner>> {
    let (identity, window) = (checked(params.identity)?, window(&params.page)?);
    Ok(call.hub.store.run(move |database| database.attachment_owners(&identity, params.archived, window)).await?.into())
}

fn window(page: &PageQuery) -> RpcResult<Window> {
    Window::new(page, Direction::Asc).map_err(|_| bad_params("invalid pagination cursor"))
}

fn checked(identity: AttachmentIdentity) -> RpcResult<AttachmentIdentity> {
    for (what, text) in [("attachmentType", &identity.attachment_type), ("identityKey", &identity.identity_key)] {
        filled(what, text)?;
        at_most(what, text, MAX_IDENTITY_BYTES)?;
    }
    Ok(identity)
}

fn announce(call: &Call, thread_id: &str, attachment_id: &str, identity: &AttachmentIdentity, operation: &str) {
    call.hub.clients.notify(&LibraryNotice::Attachment { thread_id, attachment_id, identity, operation });
}
