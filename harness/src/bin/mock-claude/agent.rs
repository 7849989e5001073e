//! The agent's loop: call the model, run its tools, and go round until it is done.

use std::rc::Rc;

use anyhow::Result;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use crate::host::Host;
use crate::model_call::Failure;
use crate::prompt::Prompt;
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
    /// What the API's safety check said of the latest reply's calls, by their ids.
    pub verdicts: Value,
    /// The prompts that the turn has read.
    pub prompts: Vec<Option<Uuid>>,
}

/// The kind of a workflow's agents, whose messages the host never sees.
pub const OF_WORKFLOW: &str = "workflow-subagent";

#[derive(Clone)]
pub struct Child {
    pub id: String,
    /// The id of the call that started it.
    pub call: Value,
    pub depth: u32,
    pub kind: String,
    pub is_awaited: bool,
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
        Self {
            host,
            transcript,
            interrupted: CancellationToken::new(),
            child: None,
            input_tokens: 0,
            verdicts: Value::Null,
            prompts: vec![],
        }
    }

    pub async fn run(&mut self) -> Result<Ending> {
        let mut owes_json = self.child.is_none() && self.host.state.borrow().setup.json_schema.is_some();
        loop {
            if let Some(failure) = compact::if_full(self).await? {
                return self.report(failure);
            }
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

    /// Returns the objection, if a hook blocks one of them.
    pub async fn read(&mut self, prompts: Vec<Prompt>) -> Result<Option<String>> {
        let mut objection = None;
        for prompt in prompts {
            self.prompts.push(prompt.id);
            let text = prompt.content[0]["text"].as_str().or(prompt.content.as_str()).unwrap_or_default();
            let outputs = hooks::call(self, "UserPromptSubmit", json!({ "prompt": text })).await?;
            if let Some(reason) = outputs.iter().flatten().find_map(|output| output[hooks::OBJECTION].as_str()) {
                objection =
                    Some(format!("UserPromptSubmit operation blocked by hook:\n{reason}\n\nOriginal prompt: {text}"));
                continue;
            }
            let message = json!({ "role": "user", "content": prompt.content });
            self.transcript
                .add(json!({ "type": "user", "uuid": prompt.id.unwrap_or_else(Uuid::new_v4), "message": message }))?;
            prompt.expansions(&self.host.config).into_iter().try_for_each(|text| self.transcript.tell(text.into()))?;
            self.add_context(outputs)?;
        }
        Ok(objection)
    }

    /// Gives the model what hooks have to add.
    pub fn add_context(&mut self, outputs: Vec<Option<Value>>) -> Result<()> {
        let mut texts = outputs.iter().flatten().filter_map(|output| output["additionalContext"].as_str());
        texts.try_for_each(|text| self.transcript.tell(text.into()))
    }

    /// Sends an `assistant` or `user` message, and keeps it under the same id.
    pub fn say(&mut self, mut message: Value) -> Result<()> {
        message["type"] = message["message"]["role"].clone();
        message["parent_tool_use_id"] = json!(self.child.as_ref().map(|child| &child.call));
        self.sign(&mut message);
        let is_prose = matches!(message["message"]["content"][0]["type"].as_str(), Some("text" | "thinking"));
        let is_withheld = self.child.is_some() && message["type"] == "assistant" && is_prose;
        let is_silent = self.child.as_ref().is_some_and(|child| child.kind == OF_WORKFLOW);
        let is_shown = !is_silent && (!is_withheld || self.host.state.borrow().setup.forward_subagent_text);
        self.transcript.add(if is_shown { self.host.say(message) } else { message })
    }

    /// Names the subagent that a message or request comes from.
    pub fn sign(&self, message: &mut Value) {
        if let Some(child) = &self.child {
            (message["agent_id"], message["agent_type"]) = (child.id.as_str().into(), child.kind.as_str().into());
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
