//! What a thread does next: its queued messages and its goal. Both are also stored formats.

use serde::{Deserialize, Serialize};

use super::{UserInput, notifications, present};

#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Queued {
    #[serde(default)]
    pub id: String,
    pub client_user_message_id: String,
    pub input: Vec<UserInput>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct QueuedResponse {
    pub queued_submission: Queued,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Goal {
    pub thread_id: String,
    pub objective: String,
    pub status: GoalStatus,
    pub token_budget: Option<i64>,
    pub tokens_used: i64,
    pub time_used_seconds: i64,
    pub created_at: i64,
    pub updated_at: i64,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum GoalStatus {
    Active,
    Paused,
    Blocked,
    UsageLimited,
    BudgetLimited,
    Complete,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GoalChange {
    pub objective: Option<String>,
    pub status: Option<GoalStatus>,
    /// `Some(None)` lifts the budget.
    #[serde(default, deserialize_with = "present")]
    pub token_budget: Option<Option<i64>>,
}

#[derive(Serialize)]
pub struct GoalResponse {
    pub goal: Option<Goal>,
}

notifications! {
    pub enum AgendaNotice<'a>;

    "thread/queue/changed" experimental => QueueChanged { thread_id: &'a str }
    "thread/goal/updated" => GoalUpdated { thread_id: &'a str, turn_id: Option<&'a str>, goal: &'a Goal }
    "thread/goal/cleared" => GoalCleared { thread_id: &'a str }
}
