//! The conversation, kept where the real CLI keeps it so that `--resume` works.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};
use uuid::Uuid;

use crate::args::Args;
use crate::config;
use crate::host::emit;

#[derive(Default)]
pub struct Transcript {
    pub session: String,
    pub messages: Vec<Value>,
    file: Option<PathBuf>,
}

impl Transcript {
    pub fn open(args: &Args) -> Result<Self> {
        let session = args.resume.clone().unwrap_or_else(|| args.session_id.unwrap_or_else(Uuid::new_v4).to_string());
        let file = config::folder().join(format!("projects/mock/{session}.jsonl"));
        let lines: Vec<Value> = match (&args.resume, std::fs::read_to_string(&file)) {
            (Some(_), Ok(text)) => text.lines().map(serde_json::from_str).collect::<Result<_, _>>()?,
            (Some(_), Err(_)) => {
                let error = format!("No conversation found with session ID: {session}");
                emit(
                    json!({ "type": "result", "subtype": "error_during_execution", "is_error": true, "errors": [error] }),
                );
                bail!(error);
            }
            (None, existing) => {
                ensure!(existing.is_err(), "Session ID {session} is already in use.");
                vec![]
            }
        };
        let mut transcript = Self { session, ..Self::default() };
        lines.into_iter().try_for_each(|line| transcript.add(line))?;
        Ok(Self { file: (!args.no_session_persistence).then_some(file), ..transcript })
    }

    /// A line is only ever appended. The model sees the messages since the last compaction.
    pub fn add(&mut self, mut line: Value) -> Result<()> {
        if let Some(file) = &self.file {
            line["sessionId"] = self.session.as_str().into();
            std::fs::create_dir_all(file.parent().unwrap_or(file))?;
            std::fs::File::options().create(true).append(true).open(file)?.write_all(format!("{line}\n").as_bytes())?;
        }
        if line["subtype"] == "compact_boundary" {
            self.messages.clear();
        } else if line["message"]["model"] != "<synthetic>" {
            self.messages.push(json!({ "role": line["message"]["role"], "content": line["message"]["content"] }));
        }
        Ok(())
    }

    /// Adds a message that only the model sees.
    pub fn tell(&mut self, content: Value) -> Result<()> {
        self.add(json!({ "type": "user", "uuid": Uuid::new_v4(), "message": { "role": "user", "content": content } }))
    }
}
