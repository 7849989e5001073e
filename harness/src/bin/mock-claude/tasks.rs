//! Commands and subagents that the host can watch and stop.

use std::path::PathBuf;

use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use crate::host::Host;
use crate::prompt::Prompt;

const OUTPUT_TAIL: usize = 8192;

#[derive(Clone)]
pub struct Task {
    pub id: String,
    pub kind: &'static str,
    pub call: Value,
    pub description: String,
    pub is_background: bool,
    pub output: PathBuf,
    pub stop: CancellationToken,
    pub is_running: bool,
}

impl Task {
    /// `kind` is `local_bash`, `local_agent` or `local_workflow`.
    pub fn new(kind: &'static str, call: &Value, description: &str) -> Self {
        let random = Uuid::new_v4().simple().to_string();
        let id = if kind == "local_agent" { format!("a{}", &random[..16]) } else { format!("b{}", &random[..8]) };
        let folder = std::env::var_os("CLAUDE_CODE_TMPDIR").map_or_else(std::env::temp_dir, PathBuf::from);
        Self {
            output: folder.join(format!("{id}.output")),
            id,
            kind,
            call: call["id"].clone(),
            description: description.into(),
            is_background: false,
            stop: CancellationToken::new(),
            is_running: true,
        }
    }

    pub fn describe(&self, mut fields: Value) -> Value {
        (fields["task_id"], fields["tool_use_id"]) = (self.id.as_str().into(), self.call.clone());
        (fields["task_type"], fields["description"]) = (self.kind.into(), self.description.as_str().into());
        fields
    }
}

pub fn start(host: &Host, task: &Task, mut fields: Value) {
    host.state.borrow_mut().tasks.push(task.clone());
    if task.is_background {
        list(host);
    }
    fields["is_backgrounded"] = task.is_background.into();
    host.say_system("task_started", task.describe(fields));
}

/// Tells of the end of a task that is running. A background task's `report` goes to the model, in a
/// turn of its own if need be.
pub fn finish(host: &Host, id: &str, status: &str, summary: &str, report: Option<&str>) {
    let Some(task) = running(host, id) else { return };
    host.state.borrow_mut().tasks.iter_mut().for_each(|task| task.is_running &= task.id != id);
    let patch = json!({ "status": if status == "stopped" { "killed" } else { status } });
    host.say_system("task_updated", json!({ "task_id": id, "patch": patch }));
    let ending = json!({ "task_id": id, "tool_use_id": task.call, "status": status, "summary": summary, "output_file": task.output });
    host.say_system("task_notification", ending);
    if task.is_background {
        list(host);
        if let Some(report) = report {
            let content = format!("<task-notification>\n<status>{status}</status>\n{report}\n</task-notification>");
            host.enqueue(Prompt { id: None, content: content.into(), is_typed: false });
        }
    }
}

/// The model is told of a stopped agent, but not of a stopped command.
pub fn stop(host: &Host, id: &str) -> Result<Task, String> {
    let task = running(host, id).ok_or_else(|| format!("No task found with ID: {id}"))?;
    task.stop.cancel();
    finish(host, id, "stopped", &task.description, (task.kind == "local_agent").then_some("It was stopped."));
    Ok(task)
}

pub fn output(host: &Host, id: &str) -> Value {
    let file = host.state.borrow().tasks.iter().find(|task| task.id == id).map(|task| task.output.clone());
    let bytes = file.and_then(|file| std::fs::read(file).ok()).unwrap_or_default();
    let tail = String::from_utf8_lossy(&bytes[bytes.len().saturating_sub(OUTPUT_TAIL)..]);
    json!({ "task_id": id, "output": tail, "total_bytes": bytes.len(), "truncated": bytes.len() > OUTPUT_TAIL })
}

fn running(host: &Host, id: &str) -> Option<Task> {
    host.state.borrow().tasks.iter().find(|task| task.id == id && task.is_running).cloned()
}

fn list(host: &Host) {
    let state = host.state.borrow();
    let tasks = state.tasks.iter().filter(|task| task.is_running && task.is_background);
    host.say_system(
        "background_tasks_changed",
        json!({ "tasks": tasks.map(|task| task.describe(json!({}))).collect::<Value>() }),
    );
}
