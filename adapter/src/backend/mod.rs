//! What runs a thread's turns. A backend emits one event type and knows no client.

mod abilities;
mod bridge;
mod claude;
mod claude_p;
mod codex;
mod event;
mod mock;
mod model;
mod prompt;
mod text_only;

use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use serde_json::Value;

use crate::config::Config;
use crate::settings::{Runtime, Settings};
use crate::setup::Setup;
pub use abilities::Ability;
pub use bridge::{Bridge, Status as BridgeStatus};
pub use claude::{ClaudeCode, ModelReport, replay};
pub use claude_p::ClaudeP;
pub use codex::{Codex, CodexOptions, NO_CODEX, OWN_CLIENT_NAME};
pub use event::*;
pub use model::ModelOptions;
pub use prompt::{Part, Prompt};
use text_only::TextOnly;

pub const FORGOTTEN: &str =
    "Claude Code's transcript of this chat is gone, so Claude does not remember the earlier turns.";

/// Every backend. A new one takes an arm in `open` and in `abilities_of`, and one in `forget` if it keeps anything.
pub struct Backends {
    pub claude: Arc<ClaudeCode>,
    pub codex: Arc<Codex>,
    settings: Arc<Settings>,
}

impl Backends {
    pub fn new(settings: Arc<Settings>, config: &Config) -> Self {
        Self {
            codex: Codex::new(settings.clone(), config.flags.clone()),
            claude: ClaudeCode::new(settings.clone()),
            settings,
        }
    }

    /// Opens a new conversation, or the one that an earlier [`Event::Session`] named. It starts nothing.
    pub fn open(&self, runtime: Runtime, session: Option<String>) -> Box<dyn Backend> {
        match runtime {
            Runtime::CodexProxy => self.codex.open(session),
            Runtime::AgentHttp => TextOnly::open(Bridge::AgentHttp, self.settings.clone(), session),
            Runtime::Agentapi => TextOnly::open(Bridge::Agentapi, self.settings.clone(), session),
            Runtime::ClaudeP => TextOnly::open(ClaudeP, self.settings.clone(), session),
            Runtime::Mock => Box::new(mock::Mock::default()),
            _ => self.claude.open(session),
        }
    }

    /// Deletes what the backend keeps of a conversation.
    pub fn forget(&self, runtime: Runtime, session: &str) {
        match runtime {
            Runtime::AgentSdkSidecar => self.claude.forget(session),
            Runtime::CodexProxy => self.codex.forget(session),
            Runtime::ClaudeP => claude_p::Memory::of(&self.settings, session).forget(),
            _ => {}
        }
    }
}

/// `None` for a route that runs no turns.
pub fn abilities_of(runtime: Runtime) -> Option<&'static [Ability]> {
    match runtime {
        Runtime::AgentSdkSidecar | Runtime::CodexProxy => Some(Ability::ALL),
        Runtime::Mock => Some(mock::ABILITIES),
        Runtime::AgentHttp | Runtime::Agentapi | Runtime::ClaudeP => Some(&[]),
        Runtime::Codex => None,
    }
}

/// One thread's conversation with an agent. Its first [`Event::Session`] binds the thread to it.
#[async_trait]
pub trait Backend: Send + Sync {
    /// Gets ready for a turn, so that its first answer comes sooner.
    fn prepare(&mut self, _options: &TurnOptions) {}

    /// Starts a turn. Whatever goes wrong, an [`Event::Finished`] follows.
    fn start(&mut self, prompt: Prompt, options: &TurnOptions);

    /// Adds a message to the running turn.
    fn steer(&mut self, _prompt: Prompt) {}

    /// Tells the agent something after its next tool call, if the turn has one.
    fn whisper(&mut self, _text: String) {}

    /// Changes the running turn's settings. Returns false if that cannot be done.
    fn adjust(&mut self, _options: &TurnOptions) -> bool {
        false
    }

    fn interrupt(&mut self);

    /// Stops a subagent, or the background command with this item.
    fn stop_task(&mut self, id: &str);

    fn decide(&mut self, request: &str, verdict: Verdict);

    /// Waits until there is an event. Cancelling it loses nothing.
    async fn wait(&mut self);

    /// The caller takes every event before it asks anything else, so that both sides agree on
    /// whether a turn is running.
    fn next_event(&mut self) -> Option<Event>;

    /// Whether work goes on outside a turn.
    fn has_background_work(&self) -> bool {
        false
    }

    /// Ends the agent's process, and with it any turn and background work, without an event. The conversation stays.
    async fn stop(&mut self) {}

    /// Copies the conversation up to the last of these checkpoints that it has, and returns the
    /// copy's name. Returns `None` if it has none of them.
    async fn branch(&mut self, _checkpoints: Vec<String>) -> anyhow::Result<Option<String>> {
        Ok(None)
    }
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
    pub tools: Vec<ToolServer>,
    pub is_planning: bool,
    pub is_confined: bool,
    pub auto_review: bool,
    /// What the agent is told about its limits.
    pub briefing: String,
    /// Only for a turn that Codex runs.
    pub codex: Option<CodexOptions>,
}
