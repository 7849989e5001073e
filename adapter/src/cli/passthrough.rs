//! Hands a command over to the real Codex.

use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, bail};

use crate::settings::{Environment, Settings, programs};
use crate::transport::announce;

/// Lists the programs that this very command line has been handed to. If it comes back to us,
/// the last of them was a copy of the adapter or a script that runs it.
const TRIED: &str = "CLAUDE_CODEX_HANDED_TO";

/// Codex gets the whole environment, since it may be a client that needs the listener's token.
/// Returns only if there is no Codex to run.
pub fn run(settings: &Settings, environment: &Environment, arguments: &[OsString]) -> ExitCode {
    let Err(error) = hand_over(settings, environment, arguments);
    announce(format!("claude-codex: this command needs the real Codex, but {error:#}"));
    ExitCode::from(127)
}

fn hand_over(settings: &Settings, environment: &Environment, arguments: &[OsString]) -> Result<!> {
    let mut hasher = DefaultHasher::new();
    arguments.hash(&mut hasher);
    let command_line = PathBuf::from(hasher.finish().to_string());
    let mut tried: Vec<_> = std::env::split_paths(environment.get(TRIED).unwrap_or_default()).collect();
    if tried.first() != Some(&command_line) {
        tried = vec![command_line];
    }

    let codex = match (settings.real_codexes().find(|program| !tried.contains(program)), &settings.named_codex) {
        (Some(codex), _) => codex,
        (None, Some(named)) if settings.environment.find(named).next().is_none() => {
            bail!("{} (CODEX_REAL) cannot be run: there is no such program", named.display())
        }
        (None, Some(_)) => bail!("CODEX_REAL leads back to claude-codex. Set it to Codex's own program."),
        (None, None) => bail!("there is no other `codex` on PATH. {}", programs::HOW_TO_GET_CODEX),
    };
    tried.push(codex.clone());
    let mut command = Command::new(&codex);
    // A version manager's shim tells by this name what to run.
    command.arg0(programs::before_set_aside(&codex));
    command.args(arguments).env_clear().envs(environment.iter()).env(TRIED, std::env::join_paths(tried)?);
    Err(command.exec()).with_context(|| format!("{} (CODEX_REAL, else PATH) cannot be run", codex.display()))
}
