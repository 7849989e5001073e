//! Sections: the headings of a client's sidebar. Pinning a thread moves it to the built-in one.

use serde::{Deserialize, Serialize};

use super::{as_invalid, at_most, filled, key_for};
use crate::client::{Replied, Reply};
use crate::protocol::*;
use crate::services::{Call, id_of, thread_id, thread_not_found};
use crate::store::{Database, Window};

/// Clients know this id. The first migration adds the section.
const PINNED: &str = "01984de2-8f74-7c91-a3b2-5c5e937cf318";
const MAX_NAME_BYTES: usize = 4096;
const MAX_APPEARANCE_BYTES: usize = 64;

#[derive(Serialize)]
pub struct SectionResponse {
    section: Section,
}

pub async fn list(call: Call, page: PageQuery) -> RpcResult<List<Section>> {
    let window = Window::new(&page, Direction::Asc)?;
    Ok(call.hub.store.run(move |database| database.sections(window)).await?.into())
}

#[derive(Deserialize)]
pub struct CreateParams {
    name: String,
    appearance: Option<Appearance>,
}

pub async fn create(call: Call, params: CreateParams) -> RpcResult<SectionResponse> {
    call.hub.store.change(move |database| save(database, new_id(), &params.name, params.appearance)).await
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct UpdateParams {
    section_id: String,
    name: String,
    #[serde(default, deserialize_with = "present")]
    appearance: Option<Option<Appearance>>,
}

pub async fn update(call: Call, params: UpdateParams) -> RpcResult<SectionResponse> {
    let update = move |database: &mut Database| {
        let before = changeable(database, &params.section_id, "renamed")?;
        save(database, before.id, &params.name, params.appearance.unwrap_or(before.appearance))
    };
    call.hub.store.change(update).await
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DeleteParams {
    section_id: String,
}

pub async fn delete(call: Call, params: DeleteParams) -> RpcResult<Empty> {
    let delete = move |database: &mut Database| {
        database.delete_section(&changeable(database, &params.section_id, "deleted")?.id)?;
        Ok(Empty {})
    };
    call.hub.store.change(delete).await
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MoveParams {
    thread_id: String,
    /// It may be null, but not absent.
    #[serde(deserialize_with = "Option::deserialize")]
    section_id: Option<String>,
    before_thread_id: Option<String>,
}

pub async fn move_thread(call: Call, params: MoveParams, reply: Reply<Empty>) -> RpcResult<Replied> {
    let id = thread_id(&params.thread_id)?;
    let before = params.before_thread_id.map(|before| id_of("before thread", &before)).transpose()?;
    match &params.section_id {
        Some(section) => drop(filled("sectionId", section).map_err(as_invalid)?),
        None if before.is_some() => return Err(RpcError::invalid("beforeThreadId requires a non-null sectionId")),
        None => {}
    }
    if before.as_ref() == Some(&id) {
        return Err(RpcError::invalid(format!("thread {id} cannot be moved before itself")));
    }
    let key = key_for(&call, &id, "section moves").await?.ok_or_else(|| thread_not_found(&id))?;
    let section = params.section_id.clone();
    let place = move |database: &mut Database| {
        let position = section.as_deref().map(|section| position_before(database, section, before)).transpose()?;
        Ok(database.move_to_section(key, section.as_deref(), position.flatten())?)
    };
    call.hub.store.change(place).await?;
    let replied = reply.send(&Empty {});
    call.hub.clients.notify(&LibraryNotice::ThreadSection { thread_id: &id, section_id: params.section_id.as_deref() });
    Ok(replied)
}

fn position_before(database: &Database, section: &str, before: Option<String>) -> RpcResult<Option<i64>> {
    database.section(section)?.ok_or_else(|| RpcError::invalid(format!("section {section} does not exist")))?;
    let Some(before) = before else { return Ok(None) };
    let elsewhere = || RpcError::invalid(format!("before thread {before} is not in section {section}"));
    database.position_in(section, &before)?.ok_or_else(elsewhere).map(Some)
}

fn changeable(database: &Database, id: &str, how: &str) -> RpcResult<Section> {
    if filled("sectionId", id)? == PINNED {
        return Err(bad_params(format!("the built-in pinned section cannot be {how}")));
    }
    database.section(id)?.ok_or_else(|| bad_params(format!("thread section not found: {id}")))
}

fn save(database: &Database, id: String, name: &str, appearance: Option<Appearance>) -> RpcResult<SectionResponse> {
    at_most("section name", name, MAX_NAME_BYTES)?;
    for (what, text) in appearance.iter().flat_map(|looks| [("icon", &looks.icon), ("color", &looks.color)]) {
        at_most(&format!("section appearance {what}"), text.as_deref().unwrap_or_default(), MAX_APPEARANCE_BYTES)?;
    }
    let section = Section { id, name: filled("section name", name)?.into(), appearance };
    database.save_section(&section)?;
    Ok(SectionResponse { section })
}
