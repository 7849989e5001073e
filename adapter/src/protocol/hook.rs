//! A run of one of the user's hooks.

use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};

use super::{notifications, now_ms};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct HookRun {
    id: String,
    event_name: HookEvent,
    pub status: HookStatus,
    entries: Vec<HookEntry>,
    started_at: i64,
    completed_at: Option<i64>,
    duration_ms: Option<i64>,
    #[serde(skip)]
    started_ms: i64,
    scope: &'static str,
    handler_type: &'static str,
    execution_mode: &'static str,
    /// Claude Code does not say which file a hook is from.
    source_path: &'static str,
    display_order: u8,
}

/// The events that both Claude Code and Codex have.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all(serialize = "camelCase"))]
enum HookEvent {
    PreToolUse,
    PermissionRequest,
    #[serde(alias = "PostToolUseFailure")]
    PostToolUse,
    PreCompact,
    PostCompact,
    SessionStart,
    SessionEnd,
    UserPromptSubmit,
    SubagentStart,
    SubagentStop,
    Stop,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum HookStatus {
    Running,
    Completed,
    Failed,
    Blocked,
    Stopped,
}

#[derive(Debug, Serialize)]
struct HookEntry {
    kind: &'static str,
    text: String,
}

impl HookRun {
    /// `None` for an event that Codex lacks.
    pub fn started(id: &str, event: &str, started_ms: i64) -> Option<Self> {
        let event: Result<_, serde::de::value::Error> = HookEvent::deserialize(event.into_deserializer());
        let event_name = event.ok()?;
        Some(Self {
            id: id.into(),
            event_name,
            status: HookStatus::Running,
            entries: vec![],
            started_at: started_ms / 1000,
            completed_at: None,
            duration_ms: None,
            started_ms,
            scope: if matches!(event_name, HookEvent::SessionStart | HookEvent::SessionEnd) {
                "thread"
            } else {
                "turn"
            },
            handler_type: "command",
            execution_mode: "sync",
            source_path: "/",
            display_order: 0,
        })
    }

    pub fn ended(self, status: HookStatus, complaint: &str) -> Self {
        let kind = match status {
            HookStatus::Blocked => Some("feedback"),
            HookStatus::Failed => Some("error"),
            _ => None,
        };
        let (text, now) = (complaint.trim(), now_ms());
        let entries = kind.filter(|_| !text.is_empty()).map(|kind| HookEntry { kind, text: text.into() });
        Self {
            status,
            entries: Vec::from_iter(entries),
            completed_at: Some(now / 1000),
            duration_ms: Some(now - self.started_ms),
            ..self
        }
    }
}

notifications! {
    pub enum HookNotice<'a>;

    "hook/started" => Started { thread_id: &'a str, turn_id: Option<&'a str>, run: &'a HookRun }
    "hook/completed" => Completed { thread_id: &'a str, turn_id: Option<&'a str>, run: &'a HookRun }
}
