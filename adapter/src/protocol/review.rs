//! Code reviews.

use serde::{Deserialize, Serialize};

use super::Turn;

#[derive(Deserialize)]
pub struct ReviewParams {
    pub target: ReviewTarget,
    pub delivery: Option<String>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ReviewTarget {
    UncommittedChanges,
    BaseBranch { branch: String },
    Commit { sha: String, title: Option<String> },
    Custom { instructions: String },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ReviewResponse {
    pub review_thread_id: String,
    pub turn: Turn,
}
