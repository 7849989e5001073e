//! Claude Code's `system` messages.

use std::path::PathBuf;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(tag = "subtype", rename_all = "snake_case")]
pub enum System {
    /// Opens every run of the model.
    Init {
        session_id: String,
    },
    ApiRetry(ApiRetry),
    Status {
        status: Option<String>,
        compact_result: Option<String>,
        compact_error: Option<String>,
    },
    CompactBoundary {
        compact_metadata: Compacted,
    },
    PermissionDenied {
        tool_use_id: String,
        agent_id: Option<String>,
        decision_reason_type: Option<String>,
        decision_reason: Option<String>,
    },
    HookStarted(HookReport),
    HookResponse(HookReport),
    Informational {
        content: String,
        level: String,
    },
    Notification {
        key: Option<String>,
        text: String,
        priority: String,
    },
    ModelRefusalFallback {
        content: String,
    },
    CommandsChanged {
        commands: Vec<SlashCommand>,
    },
    BackgroundTasksChanged {
        tasks: Vec<BackgroundTask>,
    },
    TaskStarted(TaskStarted),
    TaskUpdated {
        task_id: String,
        patch: TaskPatch,
    },
    TaskProgress {
        task_id: String,
        #[serde(default)]
        workflow_progress: Vec<WorkflowAgent>,
    },
    TaskNotification(TaskEnded),
    #[serde(other)]
    Unknown,
}

#[derive(Deserialize)]
pub struct ApiRetry {
    pub attempt: u32,
    pub max_retries: u32,
    #[serde(default)]
    pub retry_delay_ms: f64,
    pub error_status: Option<u16>,
    #[serde(alias = "error_category")]
    pub error: String,
    pub agent_id: Option<String>,
}

#[derive(Deserialize)]
pub struct Compacted {
    pub post_tokens: Option<u64>,
}

#[derive(Deserialize)]
pub struct HookReport {
    pub hook_id: String,
    pub hook_event: String,
    #[serde(default)]
    pub stderr: String,
    pub exit_code: Option<i32>,
    /// Set when the hook has ended.
    pub outcome: Option<String>,
}

#[derive(Deserialize)]
pub struct SlashCommand {
    pub name: String,
    #[serde(default)]
    pub builtin: bool,
}

#[derive(Deserialize)]
pub struct BackgroundTask {
    /// Claude Code's own housekeeping.
    #[serde(default)]
    pub ambient: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TaskStarted {
    pub task_id: String,
    pub task_type: String,
    pub tool_use_id: String,
    pub description: String,
    pub subagent_type: String,
    pub prompt: String,
    pub is_backgrounded: Option<bool>,
}

#[derive(Deserialize)]
pub struct TaskPatch {
    pub is_backgrounded: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TaskEnded {
    pub task_id: String,
    pub status: String,
    pub summary: String,
    pub output_file: PathBuf,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct WorkflowAgent {
    pub agent_id: Option<String>,
    pub label: String,
    pub state: String,
    pub prompt_preview: String,
    pub error: Option<String>,
}

/// The end of a running command's output.
#[derive(Deserialize)]
pub struct TaskOutput {
    pub output: String,
    pub total_bytes: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RateLimit {
    pub status: String,
    /// In seconds since the Unix epoch.
    pub resets_at: Option<i64>,
    pub rate_limit_type: Option<String>,
}
