//! What the model does, in terms that are neither Claude's nor Codex's.

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

use super::parse_by_first_key;

/// The answer to one call of the model.
#[derive(Clone, Debug)]
pub struct Reply(pub Vec<Part>);

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub enum Part {
    /// After the first chunk, `hold` makes the stream wait for a `release` step. With `cut`, that
    /// step breaks it off.
    Say {
        say: Chunks,
        #[serde(default)]
        hold: bool,
        #[serde(default)]
        cut: bool,
    },
    Think {
        think: Chunks,
    },
    /// `escalate` asks to leave the sandbox, and gives the reason. `background` does not wait for the end.
    Run {
        run: String,
        escalate: Option<String>,
        #[serde(default)]
        background: bool,
    },
    /// Creates a file. With `hold`, the stream waits for a `release` step after the first line.
    Write {
        write: String,
        content: String,
        #[serde(default)]
        hold: bool,
    },
    /// Replaces whole lines of a file.
    Edit {
        edit: String,
        old: String,
        new: String,
    },
    /// Asks the user to choose.
    Ask {
        ask: String,
        options: Vec<String>,
    },
    /// Answers in the form of the turn's `outputSchema`.
    Json {
        json: Value,
    },
    /// Ends a review with these findings.
    Review {
        review: Value,
    },
    /// Proposes a plan.
    Plan {
        plan: String,
    },
    /// Replaces the checklist.
    Checklist {
        checklist: Vec<Chore>,
    },
    /// Looks at an image file.
    View {
        view: String,
    },
    /// Starts a subagent with this prompt. Claude Code waits for it, unless it is in the `background`.
    /// A `fork` inherits the conversation.
    Agent {
        agent: String,
        #[serde(default)]
        fork: bool,
        #[serde(default)]
        background: bool,
    },
    /// Waits for the latest subagent. Only Codex has a tool for that.
    WaitForAgent {},
    /// Sends the latest subagent a message.
    TellAgent {
        tell_agent: String,
    },
    /// Stops the latest subagent.
    StopAgent {},
    /// Sums up the chat for a compaction.
    Summary {
        summary: String,
    },
    /// Calls a tool by its backend's own name. Claude Code finds it on the MCP `server`, and Codex in the `namespace`.
    Tool {
        tool: String,
        server: Option<String>,
        namespace: Option<String>,
        input: Value,
    },
    /// What Anthropic's safety check, on which auto mode relies, says of the reply's calls: `allow`, or why not.
    Verdict {
        verdict: String,
    },
    /// Reports this many input tokens for the reply.
    Tokens {
        tokens: u32,
    },
    /// Keeps the reply for a conversation whose first message holds this text, such as a subagent's.
    To {
        to: String,
    },
    /// Leaves the reply out for the other backend, which makes one call fewer.
    Only {
        only: Backend,
    },
    /// Reports this standing under a subscription's five-hour usage limit.
    Limit {
        limit: String,
    },
    /// Answers with this HTTP status, and may ask for some seconds' wait.
    Fail {
        fail: u16,
        retry_after: Option<u32>,
    },
    /// Holds the stream until a `release` step.
    Pause {},
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Backend {
    Claude,
    Codex,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chore {
    pub step: String,
    pub status: String,
}

/// Text, or the pieces in which it is streamed.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
pub enum Chunks {
    Whole(String),
    Pieces(Vec<String>),
}

impl Chunks {
    pub fn pieces(&self) -> &[String] {
        match self {
            Self::Whole(text) => std::slice::from_ref(text),
            Self::Pieces(pieces) => pieces,
        }
    }
}

impl Reply {
    /// A reply is one part, or a list of them.
    pub fn parse(entry: &Value) -> Result<Self> {
        let parts = entry.as_array().map_or(std::slice::from_ref(entry), Vec::as_slice);
        Ok(Self(parts.iter().map(parse_by_first_key).collect::<Result<_>>()?))
    }

    pub fn is_structured(&self) -> bool {
        self.0.iter().any(|part| matches!(part, Part::Json { .. }))
    }

    pub fn is_for(&self, backend: Backend) -> bool {
        self.0.iter().all(|part| match part {
            Part::Only { only } => *only == backend,
            Part::WaitForAgent {} => backend == Backend::Codex,
            _ => true,
        })
    }

    pub fn addressee(&self) -> Option<&str> {
        self.0.iter().find_map(|part| if let Part::To { to } = part { Some(to.as_str()) } else { None })
    }

    pub fn verdict(&self) -> Option<&str> {
        self.0.iter().find_map(|part| if let Part::Verdict { verdict } = part { Some(verdict.as_str()) } else { None })
    }

    pub fn input_tokens(&self) -> Option<u32> {
        self.0.iter().find_map(|part| if let Part::Tokens { tokens } = part { Some(*tokens) } else { None })
    }

    pub fn failure(&self) -> Option<u16> {
        self.0.iter().find_map(|part| if let Part::Fail { fail, .. } = part { Some(*fail) } else { None })
    }
}
