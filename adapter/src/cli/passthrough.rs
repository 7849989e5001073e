//! Hands a command over to the real Codex.

use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};

use crate::settings::{Environment, is_this_program};
use crate::transport::announce;

/// Lists the programs that this very command line has been handed to. If it comes back to us,
/// the last of them was a copy of the adapter or a script that runs it.
const TRIED: &str = "CLAUDE_CODEX_HANDED_TO";

/// Codex gets the whole environment, since it may be a client that needs the listener's token.
/// Returns only if there is no Codex to run.
pub fn run(named: Option<PathBuf>, environment: &Environment, arguments: &[OsString]) -> ExitCode {
    let Err(error) = hand_over(named, environment, arguments);
    announce(format!("claude-codex: this command needs the real Codex, but {error:#}"));
    ExitCode::from(127)
}

fn hand_over(
    named: Option<PathBuf>,
    environment: &Environment,
    arguments: &[OsString],
) -> Result<std::convert::Infallible> {
    let mut hasher = DefaultHasher::new();
    arguments.hash(&mut hasher);
    let command_line = PathBuf::from(hasher.finish().to_string());
    let mut tried: Vec<_> = std::env::split_paths(environment.get(TRIED).unwrap_or_default()).collect();
    if tried.first() != Some(&command_line) {
        tried = vec![command_line];
    }

    let is_real = |program: &PathBuf| !tried.contains(program) && !is_this_program(program);
    let codex = match named {
        Some(named) => {
            ensure!(is_real(&named), "CODEX_REAL leads back to claude-codex. Set it to Codex's own program.");
            named
        }
        None => environment.programs("codex").find(is_real).context(
            "there is no other `codex` on PATH. Install it (npm install -g @openai/codex), or set CODEX_REAL to its path.",
        )?,
    };
    tried.push(codex.clone());
    let mut command = Command::new(&codex);
    command.args(arguments).env_clear().envs(environment.iter()).env(TRIED, std::env::join_paths(tried)?);
    Err(command.exec()).with_context(|| format!("{} (CODEX_REAL, else PATH) cannot be run", codex.display()))
}
