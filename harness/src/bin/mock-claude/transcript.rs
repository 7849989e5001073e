//! The conversation, kept where the real CLI keeps it so that `--resume` works.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use uuid::Uuid;

use crate::args::Args;
use crate::host::emit;

pub struct Transcript {
    pub session: String,
    pub messages: Vec<Value>,
    file: Option<PathBuf>,
}

impl Transcript {
    pub fn open(args: &Args) -> Result<Self> {
        let config = std::env::var_os("CLAUDE_CONFIG_DIR")
            .map(PathBuf::from)
            .or_else(|| Some(std::env::home_dir()?.join(".claude")));
        let session = args.resume.clone().unwrap_or_else(|| args.session_id.unwrap_or_else(Uuid::new_v4).to_string());
        let file = config.context("HOME is not set")?.join(format!("projects/mock/{session}.jsonl"));
        let messages = match (&args.resume, std::fs::read_to_string(&file)) {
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
        Ok(Self { session, messages, file: (!args.no_session_persistence).then_some(file) })
    }

    pub fn add(&mut self, role: &str, content: Value) -> Result<()> {
        let message = json!({ "role": role, "content": content });
        if let Some(file) = &self.file {
            std::fs::create_dir_all(file.parent().unwrap_or(file))?;
            std::fs::File::options()
                .create(true)
                .append(true)
                .open(file)?
                .write_all(format!("{message}\n").as_bytes())?;
        }
        self.messages.push(message);
        Ok(())
    }
}
