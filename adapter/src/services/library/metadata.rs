//! Changing a thread's project and git info, and the older summary of a thread.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{as_invalid, at_most, filled, key_for, projects};
use crate::protocol::*;
use crate::services::history::describe;
use crate::services::{Call, thread_id};
use crate::store::{Database, ThreadRecord};
use crate::system::git::without_credentials;

const MAX_GIT_FIELD_BYTES: usize = 4096;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct UpdateParams {
    thread_id: String,
    /// Empty takes the thread out of its project.
    project_id: Option<String>,
    git_info: Option<GitPatch>,
    daybreak_enabled: Option<bool>,
}

/// An absent field stays, and null clears it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct GitPatch {
    #[serde(default, deserialize_with = "present")]
    sha: Option<Option<String>>,
    #[serde(default, deserialize_with = "present")]
    branch: Option<Option<String>>,
    #[serde(default, deserialize_with = "present")]
    origin_url: Option<Option<String>>,
}

impl GitPatch {
    fn apply(self, before: GitInfo) -> RpcResult<Option<GitInfo>> {
        if [&self.sha, &self.branch, &self.origin_url].iter().all(|field| field.is_none()) {
            return Err(RpcError::invalid("gitInfo must include at least one field"));
        }
        let field = |name, given: Option<Option<String>>, before| match given {
            Some(Some(text)) => {
                at_most(name, &text, MAX_GIT_FIELD_BYTES).and(filled(name, &text)).map(|text| Some(text.into()))
            }
            cleared => Ok(cleared.unwrap_or(before)),
        };
        let info = GitInfo {
            sha: field("gitInfo.sha", self.sha, before.sha)?,
            branch: field("gitInfo.branch", self.branch, before.branch)?,
            origin_url: field("gitInfo.originUrl", self.origin_url, before.origin_url)?
                .as_deref()
                .map(without_credentials),
        };
        Ok(Some(info).filter(|info| *info != GitInfo::default()))
    }
}

pub async fn update(call: Call, params: UpdateParams) -> RpcResult<ThreadResponse> {
    let id = thread_id(&params.thread_id)?;
    if params.project_id.is_none() && params.git_info.is_none() && params.daybreak_enabled.is_none() {
        return Err(RpcError::invalid("thread metadata update must include at least one field"));
    }
    let key = key_for(&call, &id, "metadata updates").await?.ok_or_else(|| RpcError::no_rollout(&id))?;
    let update = move |database: &mut Database| {
        let stored = |database: &Database| database.thread_as_stored(&id)?.ok_or_else(|| RpcError::no_rollout(&id));
        let before = stored(database)?.filing;
        match params.project_id.as_deref() {
            Some("") => database.set_project(key, None)?,
            Some(project) => database.set_project(key, Some(&projects::existing(database, project)?.id))?,
            None => {}
        }
        if let Some(patch) = params.git_info {
            database.set_git(key, &patch.apply(before.git.unwrap_or_default())?)?;
        }
        if let Some(enabled) = params.daybreak_enabled {
            database.set_daybreak(key, enabled)?;
        }
        Ok((stored(database)?, before.project))
    };
    let (record, old_project) = call.hub.store.change(update).await.map_err(as_invalid)?;
    if record.filing.project != old_project {
        let project_id = record.filing.project.as_deref();
        call.hub.clients.notify(&LibraryNotice::ThreadProject { thread_id: &record.id, project_id });
    }
    Ok(ThreadResponse { thread: Thread { can_accept_direct_input: None, ..describe(&call, record) } })
}

#[derive(Deserialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum SummaryParams {
    Thread { conversation_id: String },
    File { rollout_path: String },
}

#[derive(Serialize)]
pub struct SummaryResponse {
    summary: Summary,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Summary {
    conversation_id: String,
    path: (),
    preview: String,
    timestamp: String,
    updated_at: String,
    model_provider: &'static str,
    cwd: PathBuf,
    cli_version: String,
    source: Source,
    git_info: Option<SummaryGit>,
}

/// [`GitInfo`] in its older spelling.
#[derive(Serialize)]
struct SummaryGit {
    sha: Option<String>,
    branch: Option<String>,
    origin_url: Option<String>,
}

pub async fn summary(call: Call, params: SummaryParams) -> RpcResult<SummaryResponse> {
    let id = match params {
        SummaryParams::Thread { conversation_id } => thread_id(&conversation_id)?,
        SummaryParams::File { rollout_path } => {
            return Err(RpcError::invalid(format!(
                "failed to resolve rollout path `{rollout_path}`: threads have no rollout files; give conversationId"
            )));
        }
    };
    let Some(record @ ThreadRecord { key: Some(key), .. }) = call.hub.find(&id).await? else {
        return Err(RpcError::invalid(format!("no rollout found for conversation id {id}")));
    };
    let (timestamp, updated_at) = call.hub.store.run(move |database| database.thread_times(key)).await?;
    let Thread { preview, model_provider, cwd, cli_version, source, git_info, .. } = describe(&call, record);
    let git_info = git_info.map(|GitInfo { sha, branch, origin_url }| SummaryGit { sha, branch, origin_url });
    let summary = Summary {
        conversation_id: id,
        path: (),
        preview,
        timestamp,
        updated_at,
        model_provider,
        cwd,
        cli_version,
        source,
        git_info,
    };
    Ok(SummaryResponse { summary })
}
