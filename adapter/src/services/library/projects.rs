//! `project/*`: named groups of folders and threads.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::{at_most, filled, stored_thread};
use crate::protocol::*;
use crate::services::Call;
use crate::store::{Database, Window};

const MAX_KEY_BYTES: usize = 512;
const MAX_PROJECT_BYTES: usize = 1 << 20;

#[derive(Serialize)]
pub struct ProjectResponse {
    project: Project,
}

pub async fn list(call: Call, params: ListParams) -> RpcResult<List<Project>> {
    let (sort, direction) = match params.sort_key {
        None if params.page.sort_direction.is_some() => return Err(bad_params("sortDirection requires sortKey")),
        Some(ProjectSortKey::RecencyAt) => (ProjectSortKey::RecencyAt, Direction::Desc),
        _ => (ProjectSortKey::Position, Direction::Asc),
    };
    let window = Window::new(&params.page, direction)
        .map_err(|_| bad_params("invalid project cursor: malformed or mismatched sort anchor"))?;
    Ok(call.hub.store.run(move |database| database.projects(sort, window)).await?.into())
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ListParams {
    #[serde(flatten)]
    page: PageQuery,
    sort_key: Option<ProjectSortKey>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct IdParams {
    project_id: String,
}

pub async fn read(call: Call, params: IdParams) -> RpcResult<ProjectResponse> {
    let project = call.hub.store.run(move |database| Ok(existing(database, &params.project_id))).await??;
    Ok(ProjectResponse { project })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CreateParams {
    idempotency_key: String,
    name: String,
    roots: Vec<ProjectRoot>,
    metadata: Option<BTreeMap<String, String>>,
    threads: Option<Vec<String>>,
}

/// Also serves `project/import`, which brings threads along.
pub async fn create(call: Call, params: CreateParams) -> RpcResult<ProjectResponse> {
    let CreateParams { idempotency_key: key, name, roots, metadata, threads } = params;
    filled("idempotencyKey", &key)?;
    if key.len() > MAX_KEY_BYTES {
        return Err(bad_params(format!("idempotencyKey must be at most {MAX_KEY_BYTES} bytes")));
    }
    let details = checked(ProjectDetails { name, roots, metadata: metadata.unwrap_or_default() })?;
    let threads = threads.unwrap_or_default();
    if let Some(thread) = first_repeat(threads.iter()) {
        return Err(bad_params(format!("duplicate thread id: {thread}")));
    }
    let create = move |database: &mut Database| {
        if let Some(id) = database.project_made_for(&key)? {
            let deleted = || bad_params(format!("idempotency key refers to deleted project: {key}"));
            return Ok((database.project(&id)?.ok_or_else(deleted)?, None));
        }
        let id = database.add_project(&key, &details)?;
        for thread in &threads {
            database.set_project(stored_thread(database, thread)?, Some(&id))?;
        }
        Ok((existing(database, &id)?, Some(threads)))
    };
    let (project, added) = call.hub.store.change(create).await?;
    if let Some(threads) = added {
        announce(&call, &project.id, "created");
        announce_members(&call, &threads, Some(&project.id));
    }
    Ok(ProjectResponse { project })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct UpdateParams {
    project_id: String,
    name: Option<String>,
    roots: Option<Vec<ProjectRoot>>,
    metadata: Option<BTreeMap<String, String>>,
}

pub async fn update(call: Call, params: UpdateParams) -> RpcResult<ProjectResponse> {
    let update = move |database: &mut Database| {
        let before = existing(database, &params.project_id)?.details;
        let details = checked(ProjectDetails {
            name: params.name.unwrap_or_else(|| before.name.clone()),
            roots: params.roots.unwrap_or_else(|| before.roots.clone()),
            metadata: params.metadata.unwrap_or_else(|| before.metadata.clone()),
        })?;
        if details != before {
            database.update_project(&params.project_id, &details)?;
        }
        Ok((existing(database, &params.project_id)?, details != before))
    };
    let (project, changed) = call.hub.store.change(update).await?;
    if changed {
        announce(&call, &project.id, "updated");
    }
    Ok(ProjectResponse { project })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MoveParams {
    project_id: String,
    before_project_id: Option<String>,
}

pub async fn reorder(call: Call, params: MoveParams) -> RpcResult<Empty> {
    let id = params.project_id.clone();
    let reorder = move |database: &mut Database| {
        existing(database, &id)?;
        match params.before_project_id.as_deref() {
            Some(before) if before == id => Err(bad_params(format!("project {id} cannot be moved before itself"))),
            Some(before) if database.project(before)?.is_none() => {
                Err(bad_params(format!("before project not found: {before}")))
            }
            before => Ok(database.move_project(&id, before)?),
        }
    };
    if call.hub.store.change(reorder).await? {
        announce(&call, &params.project_id, "updated");
    }
    Ok(Empty {})
}

pub async fn delete(call: Call, params: IdParams) -> RpcResult<Empty> {
    let id = params.project_id.clone();
    let threads =
        call.hub.store.change(move |database| Ok(database.delete_project(&existing(database, &id)?.id)?)).await?;
    announce(&call, &params.project_id, "deleted");
    announce_members(&call, &threads, None);
    Ok(Empty {})
}

/// Fails unless there is such a project.
pub async fn require(call: &Call, id: &str) -> RpcResult<()> {
    filled("projectId", id)?;
    read(call.clone(), IdParams { project_id: id.into() }).await.map(drop)
}

pub(super) fn existing(database: &Database, id: &str) -> RpcResult<Project> {
    database.project(id)?.ok_or_else(|| bad_params(format!("project not found: {id}")))
}

fn checked(details: ProjectDetails) -> RpcResult<ProjectDetails> {
    at_most("project", &serde_json::to_string(&details).map_err(anyhow::Error::from)?, MAX_PROJECT_BYTES)?;
    let tidy = |root: ProjectRoot| match root.path.is_absolute() {
        true => Ok(ProjectRoot { path: root.path.components().collect() }),
        false => Err(RpcError::invalid(format!("project root must be absolute: {}", root.path.display()))),
    };
    let roots = details.roots.into_iter().map(tidy).collect::<RpcResult<Vec<_>>>()?;
    if let Some(path) = first_repeat(roots.iter().map(|root| &root.path)) {
        return Err(bad_params(format!("duplicate project root: {}", path.display())));
    }
    Ok(ProjectDetails { name: filled("project name", &details.name)?.into(), roots, ..details })
}

fn first_repeat<T: Copy + Eq + std::hash::Hash>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let mut seen = HashSet::new();
    values.find(|value| !seen.insert(*value))
}

fn announce(call: &Call, project_id: &str, change_type: &str) {
    call.hub.clients.notify(&LibraryNotice::ProjectChanged { project_id, change_type });
}

fn announce_members(call: &Call, threads: &[String], project_id: Option<&str>) {
    for thread_id in threads {
        call.hub.clients.notify(&LibraryNotice::ThreadProject { thread_id, project_id });
    }
}
