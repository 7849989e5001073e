//! `thread/list`.

use super::projects;
use crate::protocol::*;
use crate::services::history::describe;
use crate::services::{Call, id_of};
use crate::settings::absolute;
use crate::store::{ThreadFilter, ThreadRecord, Window};

pub async fn list(call: Call, params: ThreadListParams) -> RpcResult<ThreadListResponse> {
    let parent = params.parent_thread_id.map(|id| id_of("parent thread", &id)).transpose()?;
    let ancestor = params.ancestor_thread_id.map(|id| id_of("ancestor thread", &id)).transpose()?;
    if parent.is_some() && ancestor.is_some() {
        return Err(RpcError::invalid("parentThreadId and ancestorThreadId are mutually exclusive"));
    }
    if let Some(Some(project)) = &params.project_id {
        projects::require(&call, project).await?;
    }
    let is_family = parent.is_some() || ancestor.is_some();
    let (filter, window) = selection(params.query, params.section_id, is_family)?;
    let filter = ThreadFilter {
        folders: params.cwd.map(|folders| match folders {
            Folders::One(folder) => vec![absolute(&folder)],
            Folders::Several(folders) => folders.iter().map(|folder| absolute(folder)).collect(),
        }),
        originators: params.originators.filter(|list| !list.is_empty()),
        included: params.included_thread_ids,
        excluded: params.excluded_thread_ids,
        title_contains: params.search_term,
        project: params.project_id,
        parent,
        ancestor,
        ..filter
    };
    // Codex leaves `threadSource` out of its ordinary lists.
    let shows_source = is_family || filter.sort == SortKey::SectionPosition;

    // Every thread has the same provider, and none is attached to another.
    let providers = params.model_providers.unwrap_or_default();
    let has_provider = providers.is_empty() || providers.iter().any(|provider| provider == PROVIDER);
    let page = match has_provider && params.attached_to_thread_id.is_none() {
        true => call.hub.store.run(move |database| database.threads(&filter, window)).await?,
        false => Page::empty(),
    };
    let read_states = page.data.iter().filter_map(|record| Some((record.id.clone(), record.read_state()?))).collect();
    let page = page.try_map(|record| RpcResult::Ok(listed(&call, record, shows_source)))?;
    Ok(ThreadListResponse { page, read_states })
}

/// Subagents' threads show only if their kind is asked for, or the family that they belong to.
pub(super) fn selection(
    query: ThreadsQuery,
    section: Option<Option<String>>,
    is_family: bool,
) -> RpcResult<(ThreadFilter, Window)> {
    let (sort, kinds) = (query.sort_key.unwrap_or_default(), query.source_kinds.unwrap_or_default());
    let direction = match (sort, &section) {
        (SortKey::SectionPosition, Some(Some(_))) => Direction::Asc,
        (SortKey::SectionPosition, _) => {
            return Err(RpcError::invalid("section-position sorting requires a section filter"));
        }
        _ => Direction::Desc,
    };
    let filter = ThreadFilter {
        sort,
        section,
        archived: query.archived.unwrap_or(false),
        roots: kinds.is_empty() || kinds.contains(&SourceKind::Vscode),
        subagents: (kinds.is_empty() && is_family)
            || kinds.iter().any(|kind| matches!(kind, SourceKind::SubAgent | SourceKind::SubAgentThreadSpawn)),
        ..ThreadFilter::default()
    };
    Ok((filter, Window::new(&query.page, direction)?))
}

/// A thread without the fields that Codex leaves out of lists.
pub(super) fn listed(call: &Call, record: ThreadRecord, shows_source: bool) -> Thread {
    let thread = describe(call, record);
    let thread_source = thread.thread_source.filter(|_| shows_source);
    Thread { can_accept_direct_input: None, forked_from_id: None, thread_source, ..thread }
}
