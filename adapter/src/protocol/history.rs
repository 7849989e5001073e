//! Reading threads, turns and items in pages.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{ItemsView, ReadState, Thread, present};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Page<T> {
    pub data: Vec<T>,
    pub next_cursor: Option<String>,
    /// Starts at the first entry of this page, for reading in the other direction.
    pub backwards_cursor: Option<String>,
}

impl<T> Page<T> {
    pub fn empty() -> Self {
        Self { data: vec![], next_cursor: None, backwards_cursor: None }
    }

    pub fn try_map<U, E>(self, convert: impl FnMut(T) -> Result<U, E>) -> Result<Page<U>, E> {
        let data = self.data.into_iter().map(convert).collect::<Result<_, _>>()?;
        Ok(Page { data, next_cursor: self.next_cursor, backwards_cursor: self.backwards_cursor })
    }
}

/// A list that pages in one direction only.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct List<T> {
    pub data: Vec<T>,
    pub next_cursor: Option<String>,
}

impl<T> From<Page<T>> for List<T> {
    fn from(page: Page<T>) -> Self {
        Self { data: page.data, next_cursor: page.next_cursor }
    }
}

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PageQuery {
    pub cursor: Option<String>,
    pub limit: Option<u32>,
    pub sort_direction: Option<Direction>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Direction {
    Asc,
    Desc,
}

/// What listing and searching have in common.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ThreadsQuery {
    #[serde(flatten)]
    pub page: PageQuery,
    pub sort_key: Option<SortKey>,
    pub archived: Option<bool>,
    pub source_kinds: Option<Vec<SourceKind>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ThreadListParams {
    #[serde(flatten)]
    pub query: ThreadsQuery,
    pub cwd: Option<Folders>,
    pub search_term: Option<String>,
    pub model_providers: Option<Vec<String>>,
    pub originators: Option<Vec<String>>,
    pub included_thread_ids: Option<Vec<String>>,
    pub excluded_thread_ids: Option<Vec<String>>,
    #[serde(default, deserialize_with = "present")]
    pub section_id: Option<Option<String>>,
    #[serde(default, deserialize_with = "present")]
    pub project_id: Option<Option<String>>,
    pub parent_thread_id: Option<String>,
    pub ancestor_thread_id: Option<String>,
    pub attached_to_thread_id: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ThreadListResponse {
    #[serde(flatten)]
    pub page: Page<Thread>,
    pub read_states: BTreeMap<String, ReadState>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum SourceKind {
    Vscode,
    SubAgent,
    SubAgentThreadSpawn,
    /// A kind that no thread here has.
    #[serde(other)]
    Other,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SortKey {
    #[default]
    CreatedAt,
    UpdatedAt,
    RecencyAt,
    SectionPosition,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Folders {
    One(PathBuf),
    Several(Vec<PathBuf>),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ThreadReadParams {
    pub thread_id: String,
    #[serde(default)]
    pub include_turns: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ThreadReadResponse {
    pub thread: Thread,
    pub read_state: Option<ReadState>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TurnsQuery {
    #[serde(flatten)]
    pub page: PageQuery,
    pub items_view: Option<ItemsView>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TurnsListParams {
    pub thread_id: String,
    #[serde(flatten)]
    pub query: TurnsQuery,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ItemsListParams {
    pub thread_id: String,
    pub turn_id: Option<String>,
    pub cursor: Option<ItemsCursor>,
    pub limit: Option<u32>,
    pub sort_direction: Option<Direction>,
}

#[derive(Deserialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum ItemsCursor {
    Opaque(String),
    After { item_id: String },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ItemEntry {
    pub turn_id: String,
    pub item: Box<RawValue>,
    pub started_at_ms: i64,
    pub completed_at_ms: Option<i64>,
}
