//! What runs a thread's turns. A backend emits one event type and knows no client.

mod claude;
mod model;
mod prompt;

use std::path::PathBuf;

use async_trait::async_trait;
use serde_json::Value;

use crate::policy::Action;
use crate::protocol::{Item, Tokens, TurnError};
use crate::setup::Setup;
pub use claude::{ClaudeCode, ModelReport};
pub use model::ModelOptions;
pub use prompt::{Part, Prompt};

/// One thread's conversation with an agent.
#[async_trait]
pub trait Backend: Send + Sync {
    /// Gets ready for a turn, so that its first answer comes sooner.
    async fn prepare(&mut self, options: &TurnOptions);

    /// Starts a turn. Whatever goes wrong, an [`Event::Finished`] follows.
    async fn start(&mut self, prompt: Prompt, options: &TurnOptions);

    /// Adds a message to the running turn.
    fn steer(&mut self, prompt: Prompt);

    fn interrupt(&mut self);

    fn decide(&mut self, request: &str, verdict: Verdict);

    /// Waits until there is an event. Cancelling it loses nothing.
    async fn wait(&mut self);

    /// The caller takes every event before it asks anything else, so that both sides agree on
    /// whether a turn is running.
    fn next_event(&mut self) -> Option<Event>;

    /// Whether work goes on outside a turn.
    fn has_background_work(&self) -> bool;

    /// Ends the agent's process, and with it any turn, without an event. The conversation stays.
    async fn stop(&mut self);
}

#[derive(Clone, PartialEq)]
pub struct TurnOptions {
    pub cwd: PathBuf,
    pub model: ModelOptions,
    pub setup: Setup,
    pub output_schema: Option<Value>,
    /// For a client's title and summary threads: no tools, and no transcript.
    pub answer_only: bool,
    /// Whether the project's own settings, hooks and MCP servers may take effect.
    pub trusts_project: bool,
    pub is_confined: bool,
    pub auto_review: bool,
    /// What the agent is told about its limits.
    pub briefing: String,
}

#[derive(Debug)]
#[cfg_attr(test, derive(serde::Serialize))]
pub enum Event {
    /// The agent began a turn by itself, because background work ended.
    Woke,
    /// The name under which the conversation can be resumed.
    Session(String),
    /// The agent has read the prompt with this id.
    PromptTaken(String),
    ItemStarted(Item),
    Delta {
        item: String,
        text: String,
    },
    ItemCompleted(Item),
    /// The item's text came from a broken stream and is no part of the answer.
    ItemVoided(String),
    Permission(PermissionRequest),
    PermissionWithdrawn(String),
    Usage {
        call: Tokens,
        context_window: Option<u64>,
    },
    Retrying(TurnError),
    Notice(String),
    Finished(Outcome),
    BackgroundWorkChanged,
}

#[derive(Debug)]
#[cfg_attr(test, derive(serde::Serialize))]
pub struct PermissionRequest {
    pub id: String,
    /// The open item that shows the action.
    pub item: String,
    #[cfg_attr(test, serde(skip))]
    pub action: Action,
    /// Why the agent wants to leave the sandbox.
    pub reason: Option<String>,
    /// Whether one of the user's rules for the agent wants them asked.
    pub has_ask_rule: bool,
    /// The agent offers to have this judged by its own reviewer. If that is not wanted, it asks again.
    pub is_offer_to_review: bool,
}

pub enum Verdict {
    Allow,
    /// Runs a command behind the words of `launcher`.
    Confine {
        launcher: Vec<String>,
        after_denial: String,
    },
    /// Holds what the agent is told.
    Deny(String),
    Review,
    NoReview,
}

#[derive(Debug)]
#[cfg_attr(test, derive(serde::Serialize))]
pub enum Outcome {
    Completed,
    Interrupted,
    Failed(TurnError),
}
