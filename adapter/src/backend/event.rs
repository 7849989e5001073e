//! What a backend tells its thread, what it asks, and the answers.

use serde_json::{Map, Value};

use crate::policy::Action;
use crate::protocol::*;

#[derive(Debug)]
#[cfg_attr(test, derive(serde::Serialize))]
pub enum Event {
    /// The agent began a turn by itself, because background work ended.
    Woke,
    /// The name under which the conversation can be resumed.
    Session(String),
    /// A place at which the conversation can later be branched.
    Checkpoint(String),
    /// The agent has read the prompt with this id.
    PromptTaken(String),
    ItemStarted(Item),
    /// More of a message, a plan, a reasoning or a command's output.
    Delta {
        item: String,
        text: String,
    },
    /// A file change has grown.
    ItemChanged(Item),
    ItemCompleted(Item),
    /// The item came from a broken stream or a failed compaction, and is no part of the chat.
    ItemVoided(String),
    /// The command goes on in the background, whatever becomes of its turn.
    Backgrounded(String),
    /// The end of such a command. It has no exit code if it was stopped.
    CommandEnded {
        item: String,
        exit_code: Option<i32>,
        output: String,
    },
    #[cfg_attr(test, serde(skip))]
    Request(Request),
    RequestWithdrawn(String),
    /// The agent's own reviewer has blocked a call.
    #[cfg_attr(test, serde(skip))]
    ReviewDenied {
        item: String,
        action: Action,
        rationale: String,
    },
    ReviewUnavailable,
    Checklist(Vec<PlanStep>),
    /// All of the turn's edits so far.
    Diff(String),
    Hook(HookRun),
    Usage {
        call: Tokens,
        context_window: Option<u64>,
    },
    /// The size of the conversation after a compaction.
    ContextShrank(u64),
    Retrying(TurnError),
    Notice(String),
    Relayed(Relayed),
    /// A subagent begins a turn: its first, or one more.
    AgentStarted(Agent),
    /// Something that happened in a subagent's turn.
    InAgent(String, Box<Event>),
    /// The agent sent a subagent a message, or stopped it.
    AgentAddressed {
        agent: String,
        tool: CollabTool,
        prompt: Option<String>,
    },
    WorkflowStarted(String),
    WorkflowEnded,
    Finished(Outcome),
    BackgroundWorkChanged,
    /// The agent's process has ended, and with it every subagent and background command.
    BackgroundWorkLost,
}

impl Event {
    /// The event itself, in whichever subagent it happened.
    pub fn innermost(&self) -> &Self {
        if let Self::InAgent(_, event) = self { event.innermost() } else { self }
    }
}

#[derive(Debug)]
#[cfg_attr(test, derive(serde::Serialize))]
pub struct Agent {
    pub id: String,
    pub name: String,
    pub role: String,
    pub prompt: String,
    /// `None` is its parent's.
    pub model: Option<String>,
    pub is_background: bool,
}

#[derive(Debug)]
#[cfg_attr(test, derive(serde::Serialize))]
pub enum Outcome {
    Completed,
    Interrupted,
    Failed(TurnError),
}

/// It waits for one [`Verdict`].
#[derive(Debug)]
pub struct Request {
    pub id: String,
    /// The tool call that it is about.
    pub item: String,
    pub want: Want,
}

#[derive(Debug)]
pub enum Want {
    Permission(Permission),
    Answers(Vec<UserQuestion>),
    /// An MCP server asks the user something.
    Elicitation {
        server: String,
        form: ElicitationForm,
    },
    /// A request in the protocol's own terms, which no policy of ours rules on.
    Relayed {
        method: String,
        params: Value,
    },
    /// A call of one of the [`ToolServer`]s.
    Tool {
        server: String,
        tool: String,
        arguments: Value,
    },
}

#[derive(Debug)]
pub struct Permission {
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
    /// Refuses any kind of request, and holds what the agent is told.
    Deny(String),
    Review,
    NoReview,
    /// Each question's answer, by its text.
    Answers(Map<String, Value>),
    Elicited(ElicitationAnswer),
    ToolResult(Vec<McpContent>),
    /// The client's result, or `None` for an error.
    Relayed(Option<Value>),
}

/// The server of a client's tools that have no namespace.
pub const UNNAMED_SERVER: &str = "dynamic_tools";
pub const GOAL_SERVER: &str = "codex_goal";

/// Tools that the adapter itself offers the agent.
#[derive(Clone, PartialEq)]
pub struct ToolServer {
    pub name: String,
    pub tools: Vec<ToolSpec>,
    /// Whether the backend shows their calls, as it does any MCP server's.
    pub is_shown: bool,
}
