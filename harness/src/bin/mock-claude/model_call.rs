//! One call of the model, with its retries.

use std::time::Duration;

use anyhow::Result;
use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use hyper::HeaderMap;
use serde_json::{Value, json};

use crate::agent::Agent;
use crate::api::{self, Answer};
use crate::args::Args;
use crate::{config, tools};

const SUBSCRIPTION: &str = "CLAUDE_CODE_OAUTH_TOKEN";
const SERVER_ADVICE: &str = "This is a server-side issue, usually temporary — try again in a moment. \
    If it persists, check your inference gateway";

/// Why a call of the model gave no whole reply.
pub struct Failure {
    pub status: Option<u16>,
    pub kind: &'static str,
    pub text: String,
    /// How long the API asked to be left alone.
    wait: Duration,
}

impl Failure {
    pub fn new(kind: &'static str, text: String) -> Self {
        Self { status: None, kind, text, wait: Duration::ZERO }
    }
}

impl Agent {
    pub async fn call_with_retries(&mut self) -> Result<Result<Vec<Value>, Failure>> {
        if config::variable("ANTHROPIC_API_KEY").or(config::variable(SUBSCRIPTION)).is_none() {
            return Ok(Err(Failure::new("authentication_failed", "Not logged in · Please run /login".into())));
        }
        let max_retries =
            std::env::var("CLAUDE_CODE_MAX_RETRIES").ok().and_then(|count| count.parse().ok()).unwrap_or(10);
        let mut attempt = 0;
        loop {
            attempt += 1;
            match self.call().await? {
                Err(Failure { status, kind, wait, .. })
                    if attempt <= max_retries && !matches!(status, Some(400 | 404)) =>
                {
                    let kind = if status == Some(529) { "overloaded" } else { kind };
                    let retry = json!({
                        "attempt": attempt, "max_retries": max_retries, "retry_delay_ms": wait.as_millis(), "error_status": status,
                    });
                    self.say_retry(retry, kind);
                    if self.interrupted.run_until_cancelled(tokio::time::sleep(wait)).await.is_none() {
                        return Ok(Ok(vec![]));
                    }
                }
                outcome => return Ok(outcome),
            }
        }
    }

    /// Of a subagent's retries, the host hears only while its parent waits for it.
    fn say_retry(&self, mut retry: Value, kind: &str) {
        retry[if self.child.is_some() { "error_category" } else { "error" }] = kind.into();
        self.sign(&mut retry);
        match &self.child {
            None => drop(self.host.say_system("api_retry", retry)),
            Some(child) if child.is_awaited => {
                drop(self.host.say(json!({ "type": "tool_progress", "subagent_retry": retry })))
            }
            Some(_) => {}
        }
    }

    /// Passes a reply on as it streams. An interrupt leaves what has come so far.
    async fn call(&mut self) -> Result<Result<Vec<Value>, Failure>> {
        let mut events = match self.open(&self.transcript.messages).await? {
            Ok(events) => events,
            Err(failure) => return Ok(Err(failure)),
        };
        let (mut blocks, mut message, mut block, mut input) = (Vec::new(), Value::Null, Value::Null, String::new());
        while let Some(Some(event)) = self.interrupted.run_until_cancelled(events.next()).await {
            let delta = &event["delta"];
            match event["type"].as_str().unwrap_or_default() {
                "message_start" => {
                    message = event["message"].clone();
                    self.input_tokens = message["usage"]["input_tokens"].as_u64().unwrap_or_default();
                }
                "message_delta" => self.verdicts = delta["safeguard_results"][0]["status"]["tool_uses"].clone(),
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
                    self.say_block(&message, &block)?;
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
            self.say_block(&message, &block)?;
            blocks.push(block);
        }
        self.say_event(&json!({ "type": "message_stop" }));
        Ok(if is_interrupted { Ok(blocks) } else { Err(broken_connection()) })
    }

    /// Returns the text of a reply that the host is not shown.
    pub async fn ask_aside(&self, messages: Vec<Value>) -> Result<Result<String, Failure>> {
        let events = match self.open(&messages).await? {
            Ok(events) => self.interrupted.run_until_cancelled(events.collect::<Vec<_>>()).await.unwrap_or_default(),
            Err(failure) => return Ok(Err(failure)),
        };
        let is_whole = events.last().is_some_and(|event| event["type"] == "message_stop");
        let text = events.iter().filter_map(|event| event["delta"]["text"].as_str()).collect();
        Ok(if is_whole { Ok(text) } else { Err(broken_connection()) })
    }

    async fn open(&self, messages: &[Value]) -> Result<Result<BoxStream<'static, Value>, Failure>> {
        let Ok((headers, answer)) = api::call(&api::address()?, &self.request(messages)).await else {
            return Ok(Err(broken_connection()));
        };
        let reached = self.report_limit(&headers);
        Ok(match answer {
            Answer::Stream(events) => Ok(events),
            Answer::Refused { status, message } => {
                let (kind, text) = refusal(status, &message);
                let wait = headers.get("retry-after").and_then(|wait| wait.to_str().ok()?.parse().ok());
                let wait = Duration::from_secs(wait.unwrap_or(0));
                Err(Failure { status: Some(status), kind, text: reached.unwrap_or(text), wait })
            }
        })
    }

    /// Tells a subscriber how they stand under their usage limit. Returns the words for having reached it.
    fn report_limit(&self, headers: &HeaderMap) -> Option<String> {
        config::variable(SUBSCRIPTION)?;
        let field = |name| headers.get(format!("anthropic-ratelimit-unified-{name}"))?.to_str().ok();
        let (status, reset) = (field("status")?, field("reset")?.parse::<u64>().ok()?);
        let limit = json!({ "status": status, "resetsAt": reset, "rateLimitType": field("representative-claim") });
        self.host.say(json!({ "type": "rate_limit_event", "rate_limit_info": limit }));
        let (hour, minute) = (reset / 3600 % 24, reset / 60 % 60);
        let time = format!("{}:{minute:02}{}", (hour + 11) % 12 + 1, if hour < 12 { "am" } else { "pm" });
        (status == "rejected").then(|| format!("You've hit your 5-hour limit · resets {time} (UTC)"))
    }

    fn request(&self, messages: &[Value]) -> Value {
        let state = self.host.state.borrow();
        json!({
            "model": state.model,
            "stream": true,
            "system": [state.setup.system_prompt, state.setup.append_system_prompt, project_instructions(&self.host.args)],
            "messages": messages,
            "tools": tools::offered(&self.host).into_iter().map(|name| json!({ "name": name })).collect::<Value>(),
            "output_config": { "effort": state.effort.as_deref().unwrap_or("medium") },
        })
    }

    /// A subagent's blocks come only whole.
    fn say_event(&self, event: &Value) {
        if self.host.args.include_partial_messages && self.child.is_none() {
            self.host.say(json!({ "type": "stream_event", "event": event, "parent_tool_use_id": null }));
        }
    }

    fn say_block(&mut self, message: &Value, block: &Value) -> Result<()> {
        let mut message = message.clone();
        message["content"] = json!([block]);
        self.say(json!({ "message": message }))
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

fn broken_connection() -> Failure {
    Failure::new("unknown", "API Error: Connection error.".into())
}

/// The kind of failure, and its text.
fn refusal(status: u16, message: &str) -> (&'static str, String) {
    match status {
        401 => ("authentication_failed", "Invalid API key · Fix external API key".into()),
        429 => ("rate_limit", format!("API Error: Request rejected (429) · {message}")),
        500.. => (
            "server_error",
            format!("API Error: {status} {message}. {SERVER_ADVICE} ({}).", api::address().unwrap_or_default()),
        ),
        _ => ("unknown", format!("API Error: {status} {message}")),
    }
}
