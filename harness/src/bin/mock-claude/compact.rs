//! Replaces the conversation with a summary of it.

use anyhow::Result;
use serde_json::json;

use crate::agent::{Agent, Ending};
use crate::model_call::Failure;
use crate::{models, turn};

const REQUEST: &str = "CRITICAL: Respond with TEXT ONLY. Sum up the conversation.";
/// What the real CLI keeps free for the reply and the summary.
const RESERVE: u64 = 33_000;
/// The kind of failure for a conversation that does not fit.
pub const FULL: &str = "invalid_request";

pub async fn on_request(agent: &mut Agent) -> Result<Ending> {
    let summary = match agent.transcript.messages.is_empty() {
        true => Err("Error: No messages to compact".into()),
        false => summarise(agent).await?.map_err(|reason| format!("Error during compaction: {reason}")),
    };
    turn::announce(agent);
    match &summary {
        Ok(summary) => replace(agent, "manual", summary)?,
        Err(text) => {
            let message =
                json!({ "model": "<synthetic>", "role": "assistant", "content": [{ "type": "text", "text": text }] });
            let outcome = json!({ "kind": "failed" });
            agent.host.say(json!({ "type": "assistant", "message": message, "local_command_outcome": outcome }));
        }
    }
    Ok(Ending::Answered(summary.err().unwrap_or_default()))
}

/// The latest reply and what has followed it are kept. Returns why the turn cannot go on, if so.
pub async fn if_full(agent: &mut Agent) -> Result<Option<Failure>> {
    if agent.input_tokens + RESERVE <= models::context_window(&agent.host.state.borrow().model) {
        return Ok(None);
    }
    let summary = match summarise(agent).await? {
        Ok(summary) => summary,
        Err(reason) => {
            return Ok(Some(Failure::new(FULL, format!("Prompt is too long · automatic compaction failed: {reason}"))));
        }
    };
    let messages = &agent.transcript.messages;
    let latest = messages.iter().rposition(|message| message["role"] == "assistant");
    let kept = messages[latest.unwrap_or_default()..].to_vec();
    replace(agent, "auto", &summary)?;
    kept.into_iter().try_for_each(|message| agent.transcript.add(json!({ "message": message })))?;
    Ok(None)
}

async fn summarise(agent: &Agent) -> Result<Result<String, String>> {
    agent.host.say_system("status", json!({ "status": "compacting" }));
    let mut messages = agent.transcript.messages.clone();
    messages.push(json!({ "role": "user", "content": REQUEST }));
    let summary = agent.ask_aside(messages).await?.map_err(|failure| failure.text);
    let result = if summary.is_ok() { "success" } else { "failed" };
    let status = json!({ "status": null, "compact_result": result, "compact_error": summary.as_ref().err() });
    agent.host.say_system("status", status);
    Ok(summary)
}

fn replace(agent: &mut Agent, trigger: &str, summary: &str) -> Result<()> {
    let metadata = json!({ "trigger": trigger, "pre_tokens": std::mem::take(&mut agent.input_tokens), "post_tokens": summary.len() });
    agent.transcript.add(agent.host.say_system("compact_boundary", json!({ "compact_metadata": metadata })))?;
    let content = format!("This session is being continued from a previous conversation.\n\n{summary}");
    agent.say(json!({ "message": { "role": "user", "content": content }, "isSynthetic": true }))
}
