//! The agent's loop: call the model, run its tools, and go round until it is done.

use anyhow::Result;
use futures_util::StreamExt;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use crate::api::{self, Answer};
use crate::args::Args;
use crate::host::{CONTEXT_WINDOW, Host};
use crate::tools;
use crate::transcript::Transcript;

const STRUCTURED_REMINDER: &str = "You MUST call the StructuredOutput tool to complete this request.";
const SERVER_ADVICE: &str = "This is a server-side issue, usually temporary — try again in a moment. \
    If it persists, check your inference gateway";

pub async fn run_all(host: &Host, mut transcript: Transcript) -> Result<()> {
    while host.wait_for_prompt().await {
        let interrupted = CancellationToken::new();
        host.state.borrow_mut().interrupted = interrupted.clone();
        let mut turn = Turn { host, transcript: &mut transcript, interrupted, prompts: vec![] };
        let mut result = turn.run().await?;
        let model = host.state.borrow().model.clone();
        (result["type"], result["modelUsage"]) =
            ("result".into(), json!({ model: { "contextWindow": CONTEXT_WINDOW } }));
        host.say(result);
        let state = if turn.interrupted.is_cancelled() { "cancelled" } else { "completed" };
        turn.prompts.iter().for_each(|prompt| host.lifecycle(*prompt, state));
    }
    Ok(())
}

struct Turn<'a> {
    host: &'a Host,
    transcript: &'a mut Transcript,
    interrupted: CancellationToken,
    prompts: Vec<Uuid>,
}

/// Why a call of the model gave no whole reply.
struct Failure {
    status: Option<u16>,
    kind: &'static str,
    text: String,
}

impl Turn<'_> {
    /// Returns the fields of the `result` message.
    async fn run(&mut self) -> Result<Value> {
        self.read_prompts()?;
        self.host.say(json!({ "type": "system", "subtype": "init", "model": self.host.state.borrow().model }));
        let mut owes_json = self.host.state.borrow().setup.json_schema.is_some();
        loop {
            let blocks = match self.call_with_retries().await? {
                Ok(blocks) => blocks,
                Err(failure) => return Ok(self.report(failure)),
            };
            self.transcript.add("assistant", blocks.clone().into())?;
            if self.interrupted.is_cancelled() {
                return Ok(aborted("aborted_streaming"));
            }
            let calls: Vec<_> = blocks.iter().filter(|block| block["type"] == "tool_use").collect();
            for call in &calls {
                let result = tools::run(self.host, call, &self.interrupted).await?;
                self.transcript.add("user", result["message"]["content"].clone())?;
                self.host.say(result);
                if self.interrupted.is_cancelled() {
                    return Ok(aborted("aborted_tools"));
                }
                if call["name"] == "StructuredOutput" {
                    return Ok(
                        json!({ "subtype": "success", "is_error": false, "result": call["input"].to_string(), "structured_output": call["input"] }),
                    );
                }
            }
            if !calls.is_empty() {
                self.read_prompts()?;
            } else if std::mem::take(&mut owes_json) {
                self.transcript.add("user", STRUCTURED_REMINDER.into())?;
            } else {
                let text = blocks.last().map(|block| &block["text"]);
                return Ok(
                    json!({ "subtype": "success", "is_error": false, "terminal_reason": "completed", "result": text }),
                );
            }
        }
    }

    fn read_prompts(&mut self) -> Result<()> {
        for prompt in self.host.take_prompts() {
            self.prompts.push(prompt.id);
            self.transcript.add("user", prompt.content)?;
        }
        Ok(())
    }

    async fn call_with_retries(&self) -> Result<Result<Vec<Value>, Failure>> {
        if std::env::var("ANTHROPIC_API_KEY").unwrap_or_default().is_empty() {
            return Ok(Err(Failure {
                status: None,
                kind: "authentication_failed",
                text: "Not logged in · Please run /login".into(),
            }));
        }
        let max_retries =
            std::env::var("CLAUDE_CODE_MAX_RETRIES").ok().and_then(|count| count.parse().ok()).unwrap_or(10);
        let mut attempt = 0;
        loop {
            attempt += 1;
            match self.call().await? {
                Err(Failure { status, kind, .. }) if attempt <= max_retries && !matches!(status, Some(400 | 404)) => {
                    self.host.say(json!({
                        "type": "system", "subtype": "api_retry", "attempt": attempt, "max_retries": max_retries,
                        "retry_delay_ms": 0, "error_status": status, "error": kind,
                    }))
                }
                outcome => return Ok(outcome),
            }
        }
    }

    /// Passes a reply on as it streams. An interrupt leaves what has come so far.
    async fn call(&self) -> Result<Result<Vec<Value>, Failure>> {
        let mut events = match api::call(&self.request()).await? {
            Answer::Stream(events) => events,
            Answer::Refused { status, message } => return Ok(Err(refusal(status, &message))),
        };
        let (mut blocks, mut message, mut block, mut input) = (Vec::new(), Value::Null, Value::Null, String::new());
        while let Some(Some(event)) = self.interrupted.run_until_cancelled(events.next()).await {
            let delta = &event["delta"];
            match event["type"].as_str().unwrap_or_default() {
                "message_start" => message = event["message"].clone(),
                "content_block_start" => block = event["content_block"].clone(),
                "content_block_delta" => {
                    input += delta["partial_json"].as_str().unwrap_or_default();
                    for field in ["text", "thinking", "signature"] {
                        if let (Some(Value::String(text)), Some(more)) = (block.get_mut(field), delta[field].as_str()) {
                            *text += more;
                        }
                    }
                }
                "content_block_stop" => {
                    if !input.is_empty() {
                        block["input"] = serde_json::from_str(&std::mem::take(&mut input))?;
                    }
                    self.say_block(&message, &block);
                    blocks.push(block.take());
                }
                _ => {}
            }
            self.say_event(&event);
            if event["type"] == "message_stop" {
                return Ok(Ok(blocks));
            }
        }
        let is_interrupted = self.interrupted.is_cancelled();
        if is_interrupted && block["type"] == "text" {
            self.say_block(&message, &block);
            blocks.push(block);
        }
        self.say_event(&json!({ "type": "message_stop" }));
        Ok(if is_interrupted {
            Ok(blocks)
        } else {
            Err(Failure { status: None, kind: "unknown", text: "API Error: Connection error.".into() })
        })
    }

    fn request(&self) -> Value {
        let state = self.host.state.borrow();
        json!({
            "model": state.model,
            "stream": true,
            "system": [state.setup.system_prompt, state.setup.append_system_prompt, project_instructions(&self.host.args)],
            "messages": self.transcript.messages,
            "tools": state.setup.json_schema.iter().map(|schema| json!({ "name": "StructuredOutput", "input_schema": schema })).collect::<Value>(),
            "output_config": { "effort": state.effort.as_deref().unwrap_or("medium") },
        })
    }

    fn say_event(&self, event: &Value) {
        if self.host.args.include_partial_messages {
            self.host.say(json!({ "type": "stream_event", "event": event, "parent_tool_use_id": null }));
        }
    }

    fn say_block(&self, message: &Value, block: &Value) {
        let mut message = message.clone();
        message["content"] = json!([block]);
        self.host.say(json!({ "type": "assistant", "message": message, "parent_tool_use_id": null }));
    }

    /// The real CLI tells of a failure in a made-up reply, and calls the result a success.
    fn report(&self, Failure { status, kind, text }: Failure) -> Value {
        let message =
            json!({ "model": "<synthetic>", "role": "assistant", "content": [{ "type": "text", "text": text }] });
        self.host.say(json!({ "type": "assistant", "message": message, "parent_tool_use_id": null, "error": kind }));
        json!({ "subtype": "success", "is_error": true, "terminal_reason": "api_error", "api_error_status": status, "result": text })
    }
}

/// An added folder's CLAUDE.md counts only behind its switch.
fn project_instructions(args: &Args) -> Vec<String> {
    let is_on = std::env::var_os("CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD").is_some();
    args.add_dir
        .iter()
        .filter(|_| is_on)
        .filter_map(|folder| std::fs::read_to_string(folder.join("CLAUDE.md")).ok())
        .collect()
}

fn aborted(reason: &str) -> Value {
    json!({ "subtype": "error_during_execution", "is_error": true, "terminal_reason": reason })
}

fn refusal(status: u16, message: &str) -> Failure {
    let (kind, text) = match status {
        401 => ("authentication_failed", "Invalid API key · Fix external API key".into()),
        429 => ("rate_limit", format!("API Error: Request rejected (429) · {message}")),
        529 => ("overloaded", format!("API Error: 529 {message}")),
        500.. => (
            "server_error",
            format!("API Error: {status} {message}. {SERVER_ADVICE} ({}).", api::address().unwrap_or_default()),
        ),
        _ => ("unknown", format!("API Error: {status} {message}")),
    };
    Failure { status: Some(status), kind, text }
}
