//! The Workflow tool. The mock runs no JavaScript: it starts the script's `agent('PROMPT', {label: 'NAME'})` calls in turn.

use std::rc::Rc;

use anyhow::{Context, Result};
use regex::Regex;
use serde_json::{Value, json};

use super::{Outcome, subagent};
use crate::agent::{Agent, Child, OF_WORKFLOW};
use crate::host::Host;
use crate::tasks::{self, Task};
use crate::transcript::Transcript;

pub fn start(host: &Rc<Host>, script: &str, call: &Value) -> Result<Outcome> {
    let description = &Regex::new("description: '(.*?)'")?.captures(script).context("the script has no meta")?[1];
    let calls = Regex::new(r"agent\('(.*?)', \{label: '(.*?)'\}\)")?;
    let jobs = calls.captures_iter(script).map(|job| (job[1].into(), job[2].into())).collect();
    let task = Task { is_background: true, ..Task::new("local_workflow", call, description) };
    tasks::start(host, &task, json!({}));
    let told = format!("Workflow launched in background. Task ID: {}\nSummary: {description}", task.id);
    let detail = json!({ "status": "async_launched", "taskId": task.id });
    tokio::task::spawn_local(run(host.clone(), task, jobs));
    Ok(Outcome::Done(told.into(), detail))
}

async fn run(host: Rc<Host>, task: Task, jobs: Vec<(String, String)>) -> Result<()> {
    let mut report = String::new();
    for (prompt, label) in jobs {
        let id = Task::new("local_agent", &Value::Null, &label).id;
        let progress = |state: &str| {
            let agent = json!({ "type": "workflow_agent", "agentId": id, "label": label, "state": state, "promptPreview": prompt });
            host.say_system("task_progress", task.describe(json!({ "workflow_progress": [agent] })));
        };
        progress("start");
        let mut agent = Agent::new(host.clone(), Transcript::default());
        agent.child = Some(Child {
            id: id.clone(),
            call: task.call.clone(),
            depth: 1,
            kind: OF_WORKFLOW.into(),
            is_awaited: false,
        });
        agent.interrupted = task.stop.clone();
        agent.transcript.tell(prompt.as_str().into())?;
        let (status, words) = subagent::to_the_end(&mut agent).await?;
        if status == "stopped" {
            return Ok(());
        }
        progress(if status == "completed" { "done" } else { "error" });
        report = words;
    }
    tasks::finish(
        &host,
        &task.id,
        "completed",
        &format!("Dynamic workflow \"{}\" completed", task.description),
        Some(&report),
    );
    Ok(())
}
