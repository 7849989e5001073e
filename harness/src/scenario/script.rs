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
    /// `escalate` asks to leave the sandbox, and gives the reason.
    Run {
        run: String,
        escalate: Option<String>,
    },
    /// Creates a file.
    Write {
        write: String,
        content: String,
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
    /// Calls a tool by its backend's own name.
    Tool {
        tool: String,
        input: Value,
    },
    /// Answers with this HTTP status.
    Fail {
        fail: u16,
    },
    /// Holds the stream until a `release` step.
    Pause {},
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
}
