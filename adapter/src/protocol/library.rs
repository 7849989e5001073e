//! What threads are filed under, and whether they have been read.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{RpcError, notifications};

/// Codex's code for a refusal about projects, sections, attachments and item anchors.
pub fn bad_params(message: impl Into<String>) -> RpcError {
    RpcError { code: -32602, ..RpcError::invalid(message) }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Project {
    pub id: String,
    #[serde(flatten)]
    pub details: ProjectDetails,
    pub created_at: i64,
    pub updated_at: i64,
    /// When the last turn in any of its threads began.
    pub recency_at: Option<i64>,
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct ProjectDetails {
    pub name: String,
    pub roots: Vec<ProjectRoot>,
    pub metadata: BTreeMap<String, String>,
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct ProjectRoot {
    pub path: PathBuf,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ProjectSortKey {
    Position,
    RecencyAt,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Section {
    pub id: String,
    pub name: String,
    pub appearance: Option<Appearance>,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Appearance {
    pub icon: Option<String>,
    pub color: Option<String>,
}

/// Something that a client keeps with a thread, such as a pull request.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Attachment {
    pub id: String,
    #[serde(flatten)]
    pub identity: AttachmentIdentity,
    pub payload: Box<RawValue>,
    pub created_at: i64,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AttachmentIdentity {
    pub attachment_type: String,
    pub identity_key: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AttachmentOwner {
    pub thread_id: String,
    pub archived: bool,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ReadState {
    pub first_unread: Option<Unread>,
    /// Changes with every mark and every finished turn, so that no client marks what it has not seen.
    pub revision: String,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Unread {
    ThreadStart,
    Turn { turn_id: String },
}

notifications! {
    pub enum LibraryNotice<'a>;

    "project/changed" experimental => ProjectChanged { project_id: &'a str, change_type: &'a str }
    "thread/project/updated" experimental => ThreadProject { thread_id: &'a str, project_id: Option<&'a str> }
    "thread/section/changed" => ThreadSection { thread_id: &'a str, section_id: Option<&'a str> }
    "thread/readState/changed" experimental => ReadState { thread_id: &'a str, read_state: &'a ReadState }
    "thread/attachment/updated" => Attachment {
        thread_id: &'a str, attachment_id: &'a str, #[serde(flatten)] identity: &'a AttachmentIdentity, operation: &'a str
    }
}
