//! How Claude Code is started.

mod gate;
mod transcript_copy;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tokio::process::Command;

use super::process::Process;
use super::{ClaudeCode, features, setup};
use crate::backend::{ModelOptions, TurnOptions};
use crate::models::{self, Installation};
use crate::settings::Settings;

/// Claude Code writes this into each transcript, which tells ours from those of its terminal.
pub const ENTRYPOINT: &str = "sdk-ts";
const ANSWER_ONLY: [&str; 3] = ["--tools=", "--strict-mcp-config", "--no-session-persistence"];

/// Starts a Claude Code that is only asked what it offers, and what it knows of `model`.
pub async fn probe(settings: &Settings, installation: &Installation, model: Option<&str>) -> Result<Process> {
    let mut command = base(settings, installation, Path::new("/"), false)?;
    command.args(ANSWER_ONLY).args(model.map(|model| format!("--model={model}")));
    start(command, settings).await
}

/// Starts a chat's process, on a new conversation or on `session`.
pub async fn chat(claude: &ClaudeCode, options: &TurnOptions, session: Option<&str>) -> Result<Process> {
    let (settings, installation) = (&claude.settings, &options.model.installation);
    let mut command = base(settings, installation, &options.cwd, options.trusts_project && !options.answer_only)?;
    // The mode stays `default`, since the adapter answers every request itself.
    command.args(["--permission-prompt-tool=stdio", "--permission-mode=default", "--include-partial-messages"]);
    command.arg(format!("--model={}", options.model.name));
    command.args(options.model.effort.map(|effort| format!("--effort={}", effort.name())));
    command.envs((!options.model.allows_memory).then_some(("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1")));
    command.envs(options.model.compact_window.map(|tokens| ("CLAUDE_CODE_AUTO_COMPACT_WINDOW", tokens.to_string())));
    command.args(session.map(|session| format!("--resume={session}")));
    if options.answer_only {
        command.args(ANSWER_ONLY);
    } else {
        command.args(options.model.show_reasoning.then_some("--thinking-display=summarized"));
        command.args((!options.model.web_search).then_some("--disallowedTools=WebSearch"));
        features::add_to(&mut command, settings)?;
        setup::add_to(&mut command, settings, options)?;
    }
    // A profile's conversations never leave its folder.
    if let (Some(session), None) = (session.map(String::from), installation.fingerprint()) {
        let (settings, folder) = (settings.clone(), installation.config_folder(settings));
        let copy = move || transcript_copy::bring(&session, &models::shared_folders(&settings), &folder);
        tokio::task::spawn_blocking(copy)
            .await?
            .context("This chat's transcript cannot be copied to its model's folder")?;
    }
    start(command, settings).await
}

/// Where this model's Claude Code keeps its settings and transcripts.
pub fn config_folder(settings: &Settings, model: &ModelOptions) -> PathBuf {
    model.installation.config_folder(settings)
}

/// Whether one process can serve both, with a change of model and effort.
pub fn is_same_process(running: &ModelOptions, wanted: &ModelOptions) -> bool {
    // Thinking can be hidden on our side, but only a new process can be told to send it.
    let show_reasoning = running.show_reasoning && wanted.show_reasoning;
    ModelOptions { name: wanted.name.clone(), effort: wanted.effort, show_reasoning, ..running.clone() } == *wanted
}

async fn start(command: Command, settings: &Settings) -> Result<Process> {
    let turn = if settings.launch_gate { Some(gate::enter(settings.launch_gate_timeout).await) } else { None };
    Process::spawn(command, settings, turn)
}

fn base(settings: &Settings, installation: &Installation, cwd: &Path, trusts_project: bool) -> Result<Command> {
    ensure!(cwd.is_dir(), "The chat's folder {} does not exist.", cwd.display());
    let program = installation.program(settings).with_context(|| not_found(settings, installation))?;
    let mut command = Command::new(program);
    command.current_dir(cwd).env_clear().envs(installation.environment(settings).iter());
    command.env("CLAUDE_CODE_ENTRYPOINT", ENTRYPOINT).env("CLAUDE_CODE_STARTUP_FAILURE_RESULTS", "1");
    command.args(["--output-format", "stream-json", "--verbose", "--input-format", "stream-json"]);
    // Claude Code runs a project's hooks and MCP servers here without asking whether it is trusted.
    command.arg(if trusts_project { "--setting-sources=user,project,local" } else { "--setting-sources=user" });
    Ok(command)
}

fn not_found(settings: &Settings, installation: &Installation) -> String {
    match installation {
        Installation::Profile(profile) => {
            format!("Claude Code is not on PATH. Give the profile {} an `executable`.", profile.id)
        }
        Installation::Own | Installation::Routed(_) => format!(
            "Claude Code was not found as `{}`. Install it (npm install -g @anthropic-ai/claude-code), \
             or set CLAUDE_CODEX_CLI to its path in ~/.claude-codex/runtime.env and restart the adapter.",
            settings.claude.display()
        ),
    }
}
