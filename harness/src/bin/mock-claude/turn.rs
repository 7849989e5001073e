//! The main conversation's turns, each from its prompts to its result.

use anyhow::Result;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use crate::agent::{Agent, Ending};
use crate::prompt::Prompt;
use crate::{compact, hooks, models};

pub async fn run_all(mut agent: Agent) -> Result<()> {
    let host = agent.host.clone();
    while host.wait_for_prompt().await {
        agent.interrupted = CancellationToken::new();
        host.state.borrow_mut().interrupted = agent.interrupted.clone();
        let mut result = fields(run(&mut agent, host.take_prompts()).await?);
        let model = host.state.borrow().model.clone();
        (result["type"], result["modelUsage"]) =
            ("result".into(), json!({ &model: { "contextWindow": models::context_window(&model) } }));
        if agent.prompts.first() == Some(&None) {
            result["origin"] = json!({ "kind": "task-notification" });
        }
        host.say(result);
        let state = if agent.interrupted.is_cancelled() { "cancelled" } else { "completed" };
        agent.prompts.drain(..).for_each(|prompt| host.lifecycle(prompt, state));
    }
    Ok(())
}

pub fn announce(agent: &Agent) {
    let state = agent.host.state.borrow();
    agent.host.say_system("init", json!({ "model": state.model, "permissionMode": state.permission_mode }));
}

async fn run(agent: &mut Agent, prompts: Vec<Prompt>) -> Result<Ending> {
    if let [prompt] = &prompts[..]
        && prompt.command().is_some_and(|(name, _)| name == "compact")
    {
        agent.prompts.push(prompt.id);
        return compact::on_request(agent).await;
    }
    let objection = agent.read(prompts).await?;
    announce(agent);
    if let Some(content) = objection {
        agent.host.say_system("informational", json!({ "content": content, "level": "warning" }));
        return Ok(Ending::Answered(content));
    }
    let ending = agent.run().await?;
    if matches!(ending, Ending::Answered(_)) {
        hooks::call(agent, "Stop", json!({})).await?;
    }
    Ok(ending)
}

/// The real CLI calls the result of a failed model call a success.
fn fields(ending: Ending) -> Value {
    match ending {
        Ending::Answered(text) => {
            json!({ "subtype": "success", "is_error": false, "terminal_reason": "completed", "result": text })
        }
        Ending::Structured(value) => {
            json!({ "subtype": "success", "is_error": false, "result": value.to_string(), "structured_output": value })
        }
        Ending::Aborted(reason) => {
            json!({ "subtype": "error_during_execution", "is_error": true, "terminal_reason": reason })
        }
        Ending::Failed(failure) => json!({
            "subtype": "success", "is_error": true, "terminal_reason": if failure.kind == compact::FULL { "blocking_limit" } else { "api_error" },
            "api_error_status": failure.status, "result": failure.text,
        }),
    }
}
