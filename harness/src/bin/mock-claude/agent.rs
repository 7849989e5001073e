//! The agent's loop: call the model, run its tools, and go round until it is done.

use std::rc::Rc;

use anyhow::Result;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use crate::host::{Host, Prompt};
use crate::model_call::Failure;
use crate::transcript::Transcript;
use crate::{compact, hooks, tools};

const STRUCTURED_REMINDER: &str = "You MUST call the StructuredOutput tool to complete this request.";

/// The main conversation, or a subagent's.
pub struct Agent {
    pub host: Rc<Host>,
    pub transcript: Transcript,
    pub interrupted: CancellationToken,
    pub child: Option<Child>,
    /// What the latest reply was given.
    pub input_tokens: u64,
    /// The prompts that the turn has read.
    pub prompts: Vec<Option<Uuid>>,
}

pub struct Child {
    pub id: String,
    /// The id of the call that started it.
    pub call: Value,
    pub depth: u32,
}

pub enum Ending {
    Answered(String),
    Structured(Value),
    /// Holds the `terminal_reason`.
    Aborted(&'static str),
    Failed(Failure),
}

impl Agent {
    pub fn new(host: Rc<Host>, transcript: Transcript) -> Self {
        Self { host, transcript, interrupted: CancellationToken::new(), child: None, input_tokens: 0, prompts: vec![] }
    }

    pub async fn run(&mut self) -> Result<Ending> {
        let mut owes_json = self.child.is_none() && self.host.state.borrow().setup.json_schema.is_some();
        loop {
            compact::if_full(self).await?;
            let blocks = match self.call_with_retries().await? {
                Ok(blocks) => blocks,
                Err(failure) => return self.report(failure),
            };
            if self.interrupted.is_cancelled() {
                return Ok(Ending::Aborted("aborted_streaming"));
            }
            let calls: Vec<_> = blocks.iter().filter(|block| block["type"] == "tool_use").collect();
            for call in &calls {
                let has_run = tools::run(self, call).await?;
                if self.interrupted.is_cancelled() {
                    return Ok(Ending::Aborted("aborted_tools"));
                }
                if has_run && call["name"] == "StructuredOutput" {
                    return Ok(Ending::Structured(call["input"].clone()));
                }
            }
            if calls.is_empty() && std::mem::take(&mut owes_json) {
                self.transcript.tell(STRUCTURED_REMINDER.into())?;
            } else if calls.is_empty() {
                let text = blocks.last().and_then(|block| block["text"].as_str());
                return Ok(Ending::Answered(text.unwrap_or_default().into()));
            } else if self.child.is_none() {
                self.read(self.host.take_prompts()).await?;
            }
        }
    }

    pub async fn read(&mut self, prompts: Vec<Prompt>) -> Result<()> {
        for Prompt { id, content, .. } in prompts {
            self.prompts.push(id);
            let message = json!({ "role": "user", "content": content });
            self.transcript
                .add(json!({ "type": "user", "uuid": id.unwrap_or_else(Uuid::new_v4), "message": message }))?;
            hooks::add_context(self, "UserPromptSubmit", json!({ "prompt": content.to_string() })).await?;
        }
        Ok(())
    }

    /// Sends an `assistant` or `user` message, and keeps it under the same id.
    pub fn say(&mut self, mut message: Value) -> Result<()> {
        message["type"] = message["message"]["role"].clone();
        message["parent_tool_use_id"] = json!(self.child.as_ref().map(|child| &child.call));
        self.sign(&mut message);
        let is_prose = matches!(message["message"]["content"][0]["type"].as_str(), Some("text" | "thinking"));
        let is_withheld = self.child.is_some() && message["type"] == "assistant" && is_prose;
        let is_shown = !is_withheld || self.host.state.borrow().setup.forward_subagent_text;
        self.transcript.add(if is_shown { self.host.say(message) } else { message })
    }

    /// Names the subagent that a message or request comes from.
    pub fn sign(&self, message: &mut Value) {
        if let Some(child) = &self.child {
            message["agent_id"] = child.id.as_str().into();
        }
    }

    /// The real CLI tells of a failure in a made-up reply.
    fn report(&mut self, failure: Failure) -> Result<Ending> {
        let content = json!([{ "type": "text", "text": failure.text }]);
        let message = json!({ "model": "<synthetic>", "role": "assistant", "content": content });
        self.say(json!({ "message": message, "error": failure.kind }))?;
        Ok(Ending::Failed(failure))
    }
}
