//! Calls the hooks that the host registered.

use anyhow::{Result, ensure};
use regex::Regex;
use serde_json::{Value, json};

use crate::agent::Agent;
use crate::models::CONTEXT_WINDOW;

/// Returns each hook's output, or `None` for one that failed.
pub async fn call(agent: &Agent, event: &str, mut input: Value) -> Result<Vec<Option<Value>>> {
    let host = &agent.host;
    let hooks = host.state.borrow().setup.hooks.as_ref().and_then(|hooks| hooks.get(event).cloned());
    (input["hook_event_name"], input["session_id"]) = (event.into(), host.session.as_str().into());
    (input["cwd"], input["context_window"]) =
        (json!(std::env::current_dir()?), json!({ "context_window_size": CONTEXT_WINDOW }));
    agent.sign(&mut input);
    let mut outputs = vec![];
    for hook in hooks.unwrap_or_default() {
        let matcher = hook.matcher.map(|names| Regex::new(&format!("^({names})$"))).transpose()?;
        if matcher.zip(input["tool_name"].as_str()).is_some_and(|(matcher, tool)| !matcher.is_match(tool)) {
            continue;
        }
        for id in hook.hook_callback_ids {
            let request = json!({ "subtype": "hook_callback", "callback_id": id, "input": input, "tool_use_id": input["tool_use_id"] });
            let output = host.ask(request, &agent.interrupted).await.map(|answer| answer["hookSpecificOutput"].clone());
            let names_event = |output: &Value| output.is_null() || output["hookEventName"] == event;
            ensure!(output.as_ref().is_none_or(names_event), "a hook's output must name its event");
            outputs.push(output);
        }
    }
    Ok(outputs)
}

/// Gives the model what the hooks have to add.
pub async fn add_context(agent: &mut Agent, event: &str, input: Value) -> Result<()> {
    for output in call(agent, event, input).await?.into_iter().flatten() {
        if let Some(context) = output["additionalContext"].as_str() {
            agent.transcript.tell(context.into())?;
        }
    }
    Ok(())
}
