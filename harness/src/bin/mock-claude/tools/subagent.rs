//! The Agent tool, which runs in the background unless it is told otherwise.

use std::rc::Rc;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Outcome;
use crate::agent::{Agent, Child, Ending};
use crate::hooks;
use crate::host::Host;
use crate::model_call::Failure;
use crate::tasks::{self, Task};
use crate::transcript::Transcript;

#[derive(Deserialize)]
pub struct Input {
    description: String,
    prompt: String,
    subagent_type: Option<String>,
    run_in_background: Option<bool>,
}

pub async fn run(parent: &Agent, input: Input, call: &Value) -> Result<Outcome> {
    let mut task = Task::new("local_agent", call, &input.description);
    task.is_background = input.run_in_background.unwrap_or(true);
    if !task.is_background {
        task.stop = parent.interrupted.child_token();
    }
    let kind = input.subagent_type.as_deref().unwrap_or("general-purpose");
    let depth = parent.child.as_ref().map_or(1, |child| child.depth + 1);
    let spawner = parent.child.as_ref().map(|child| &child.id);
    let facts =
        json!({ "subagent_type": kind, "prompt": input.prompt, "spawn_depth": depth, "parent_task_id": spawner });
    tasks::start(&parent.host, &task, facts);

    let mut agent = Agent::new(parent.host.clone(), Transcript::default());
    agent.child = Some(Child {
        id: task.id.clone(),
        call: task.call.clone(),
        depth,
        kind: kind.into(),
        is_awaited: !task.is_background,
    });
    agent.interrupted = task.stop.clone();
    let mut detail = json!({ "agentId": task.id, "agentType": kind, "prompt": input.prompt });
    let prompt = json!([{ "type": "text", "text": input.prompt }]);
    if kind == "fork" {
        agent.transcript.messages.clone_from(&parent.transcript.messages);
        agent.transcript.tell(format!("Your directive: {}", input.prompt).into())?;
    } else if task.is_background {
        agent.transcript.tell(prompt)?;
    } else {
        agent.say(json!({ "message": { "role": "user", "content": prompt } }))?;
    }
    if task.is_background {
        (detail["status"], detail["isAsync"]) = ("async_launched".into(), true.into());
        let told = format!("Async agent launched successfully.\nagentId: {}", task.id);
        tokio::task::spawn_local(work(agent, task));
        return Ok(Outcome::Done(json!([{ "type": "text", "text": told }]), detail));
    }
    Ok(Box::pin(work(agent, task)).await.map_or_else(Outcome::Failed, |report| {
        (detail["status"], detail["content"]) = ("completed".into(), json!([{ "type": "text", "text": report }]));
        Outcome::Done(format!("{report}\nagentId: {}", detail["agentId"].as_str().unwrap_or_default()).into(), detail)
    }))
}

/// SendMessage, which sets a finished subagent to work again in the background.
pub fn resume(host: &Rc<Host>, id: &str, message: &str, call: &Value) -> Result<Outcome> {
    let (child, messages) =
        host.state.borrow_mut().resting.remove(id).context("the mock writes only to finished agents")?;
    let task = Task { id: id.into(), is_background: true, ..Task::new("local_agent", call, message) };
    tasks::start(host, &task, json!({ "subagent_type": child.kind, "prompt": message }));
    let mut agent = Agent::new(host.clone(), Transcript::default());
    (agent.child, agent.interrupted) = (Some(Child { is_awaited: false, ..child }), task.stop.clone());
    agent.transcript.messages = messages;
    agent.transcript.tell(message.into())?;
    tokio::task::spawn_local(work(agent, task));
    let detail = json!({ "success": true, "resumedAgentId": id });
    Ok(Outcome::Done(detail.to_string().into(), detail))
}

/// Returns its report, or why there is none.
async fn work(mut agent: Agent, task: Task) -> Result<String, String> {
    let (status, text) = to_the_end(&mut agent).await.unwrap_or_else(|error| ("failed", error.to_string()));
    tasks::finish(&agent.host, &task.id, status, &text, Some(&text));
    agent
        .host
        .state
        .borrow_mut()
        .resting
        .extend(agent.child.map(|child| (task.id, (child, agent.transcript.messages))));
    if status == "completed" { Ok(text) } else { Err(text) }
}

/// Returns the status with which a subagent ends, and its last words.
pub async fn to_the_end(agent: &mut Agent) -> Result<(&'static str, String)> {
    let report = match agent.run().await? {
        Ending::Answered(report) => report,
        Ending::Structured(report) => report.to_string(),
        Ending::Aborted(_) => return Ok(("stopped", "[Request interrupted by user for tool use]".into())),
        Ending::Failed(Failure { status, kind, text, .. }) => {
            let (status, model) = (status.unwrap_or_default(), &agent.host.state.borrow().model);
            let facts = format!("error type {kind}, HTTP {status}, model sent to the API: {model}");
            return Ok(("failed", format!("Agent terminated early due to an API error: {text} ({facts})")));
        }
    };
    hooks::call(agent, "SubagentStop", json!({ "last_assistant_message": report })).await?;
    Ok(("completed", report))
}
