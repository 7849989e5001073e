//! How Claude Code is started.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tokio::process::Command;

use super::process::Process;
use super::{ClaudeCode, features, setup};
use crate::backend::{ModelOptions, TurnOptions};
use crate::settings::Settings;

const ANSWER_ONLY: [&str; 3] = ["--tools=", "--strict-mcp-config", "--no-session-persistence"];

/// A Claude Code that is only asked what it offers.
pub fn probe(settings: &Settings) -> Result<Command> {
    let mut command = base(settings, Path::new("/"), false)?;
    command.args(ANSWER_ONLY);
    Ok(command)
}

/// Starts a chat's process, on a new conversation or on `session`.
pub async fn chat(claude: &ClaudeCode, options: &TurnOptions, session: Option<&str>) -> Result<Process> {
    let settings = &claude.settings;
    let mut command = base(settings, &options.cwd, options.trusts_project && !options.answer_only)?;
    // The mode stays `default`, since the adapter answers every request itself.
    command.args(["--permission-prompt-tool=stdio", "--permission-mode=default", "--include-partial-messages"]);
    command.arg(format!("--model={}", options.model.name));
    command.args(options.model.effort.map(|effort| format!("--effort={}", effort.name())));
    if options.answer_only {
        command.args(ANSWER_ONLY);
    } else {
        command.arg("--thinking-display=summarized").args(session.map(|session| format!("--resume={session}")));
        features::add_to(&mut command, settings, options)?;
        setup::add_to(&mut command, settings, options)?;
    }
    Process::spawn(command)
}

/// Where this model's Claude Code keeps its settings and transcripts.
pub fn config_folder(settings: &Settings, _: &ModelOptions) -> PathBuf {
    settings.claude_folder()
}

/// Whether one process can serve both, with a change of model and effort.
pub fn is_same_process(_running: &ModelOptions, _wanted: &ModelOptions) -> bool {
    true
}

fn base(settings: &Settings, cwd: &Path, trusts_project: bool) -> Result<Command> {
    ensure!(cwd.is_dir(), "The chat's folder {} does not exist.", cwd.display());
    let mut command = Command::new(find(settings)?);
    command.current_dir(cwd).env_clear().envs(settings.environment.iter());
    command.env("CLAUDE_CODE_ENTRYPOINT", "sdk-ts").env("CLAUDE_CODE_STARTUP_FAILURE_RESULTS", "1");
    command.args(["--output-format", "stream-json", "--verbose", "--input-format", "stream-json"]);
    // Claude Code runs a project's hooks and MCP servers here without asking whether it is trusted.
    command.arg(if trusts_project { "--setting-sources=user,project,local" } else { "--setting-sources=user" });
    Ok(command)
}

fn find(settings: &Settings) -> Result<PathBuf> {
    settings.find_claude().with_context(|| {
        format!(
            "Claude Code was not found as `{}`. Install it (npm install -g @anthropic-ai/claude-code), \
             or set CLAUDE_CODEX_CLI to its path in ~/.claude-codex/runtime.env and restart the adapter.",
            settings.claude.display()
        )
    })
}
