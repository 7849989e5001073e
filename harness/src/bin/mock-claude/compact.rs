//! Replaces the conversation with a summary of it.

use anyhow::Result;
use serde_json::json;

use crate::agent::{Agent, Ending};
use crate::models::CONTEXT_WINDOW;
use crate::turn;

const REQUEST: &str = "CRITICAL: Respond with TEXT ONLY. Sum up the conversation.";
/// What the real CLI keeps free for the reply and the summary.
const RESERVE: u32 = 33_000;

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

/// The latest reply and what has followed it are kept.
pub async fn if_full(agent: &mut Agent) -> Result<()> {
    if agent.input_tokens > u64::from(CONTEXT_WINDOW - RESERVE)
        && let Ok(summary) = summarise(agent).await?
    {
        let messages = &agent.transcript.messages;
        let latest = messages.iter().rposition(|message| message["role"] == "assistant");
        let kept = messages[latest.unwrap_or_default()..].to_vec();
        replace(agent, "auto", &summary)?;
        kept.into_iter().try_for_each(|message| agent.transcript.add(json!({ "message": message })))?;
    }
    Ok(())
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
    let metadata = json!({ "trigger": trigger, "pre_tokens": std::mem::take(&mut agent.input_tokens) });
    agent.transcript.add(agent.host.say_system("compact_boundary", json!({ "compact_metadata": metadata })))?;
    let content = format!("This session is being continued from a previous conversation.\n\n{summary}");
    agent.say(json!({ "message": { "role": "user", "content": content }, "isSynthetic": true }))
}
