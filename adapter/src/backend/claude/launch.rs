//! How Claude Code is started.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tokio::process::Command;

use super::wire::{Hook, Hooks, Initialize};
use crate::backend::TurnOptions;
use crate::settings::{Settings, absolute};

/// These wait for a dialog that Codex's clients are not shown.
const TOOLS_WITHOUT_A_DIALOG: &str = "AskUserQuestion,EnterPlanMode,ExitPlanMode";
const ANSWER_ONLY: [&str; 3] = ["--tools=", "--strict-mcp-config", "--no-session-persistence"];

/// A Claude Code that is only asked what it offers.
pub fn probe(settings: &Settings) -> Result<Command> {
    let mut command = base(settings, Path::new("/"))?;
    command.args(ANSWER_ONLY);
    Ok(command)
}

pub fn chat(settings: &Settings, options: &TurnOptions, session: Option<&str>) -> Result<Command> {
    let mut command = base(settings, &options.cwd)?;
    // The mode stays `default`, since the adapter answers every request itself.
    command.args(["--permission-prompt-tool=stdio", "--permission-mode=default", "--include-partial-messages"]);
    command.arg(format!("--model={}", options.model));
    command.args(options.effort.map(|effort| format!("--effort={}", effort.name())));
    if options.answer_only {
        command.args(ANSWER_ONLY);
        return Ok(command);
    }
    command.args(["--thinking-display=summarized", &format!("--disallowedTools={TOOLS_WITHOUT_A_DIALOG}")]);
    command.args(session.map(|session| format!("--resume={session}")));
    if options.base_instructions.is_some() || options.developer_instructions.is_some() {
        // Otherwise a resumed chat keeps the instructions of its first turn.
        command.arg("--system-prompt-snapshot=off");
    }
    // With a project's settings left out, this is how its CLAUDE.md still reaches Claude.
    command.env("CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD", "1").arg("--add-dir").arg(&options.cwd);
    Ok(command)
}

/// What goes over standard input rather than the command line, which every user can read.
pub fn initialize(options: &TurnOptions) -> Initialize<'_> {
    let mut json_schema = options.output_schema.clone();
    if let Some(schema) = json_schema.as_mut().and_then(|schema| schema.as_object_mut()) {
        // Claude Code refuses the draft that the App names.
        schema.remove("$schema");
    }
    Initialize {
        hooks: Some(Hooks { pre_tool_use: [Hook { hook_callback_ids: ["policy"], on_failure: "block" }] }),
        json_schema,
        system_prompt: options.base_instructions.as_deref().map(|text| [text]),
        append_system_prompt: options.developer_instructions.as_deref(),
    }
}

/// Whether a running process can be brought from one set of options to the other.
pub fn can_change_live(running: &TurnOptions, wanted: &TurnOptions) -> bool {
    let TurnOptions { model, effort, show_reasoning, .. } = wanted.clone();
    TurnOptions { model, effort, show_reasoning, ..running.clone() } == *wanted
}

fn base(settings: &Settings, cwd: &Path) -> Result<Command> {
    ensure!(cwd.is_dir(), "The chat's folder {} does not exist.", cwd.display());
    let mut command = Command::new(find(settings)?);
    command.current_dir(cwd).env_clear().envs(settings.environment.iter());
    command.env("CLAUDE_CODE_ENTRYPOINT", "sdk-ts").env("CLAUDE_CODE_STARTUP_FAILURE_RESULTS", "1");
    command.args(["--output-format", "stream-json", "--verbose", "--input-format", "stream-json"]);
    // Claude Code runs a project's hooks and MCP servers here without asking whether it is trusted.
    command.arg("--setting-sources=user");
    Ok(command)
}

fn find(settings: &Settings) -> Result<PathBuf> {
    let program = &settings.claude;
    let found = match program.components().count() {
        1 => settings.environment.programs(program).next(),
        _ => Some(absolute(program)).filter(|path| path.is_file()),
    };
    found.with_context(|| {
        format!(
            "Claude Code was not found as `{}`. Install it (npm install -g @anthropic-ai/claude-code), \
             or set CLAUDE_CODEX_CLI to its path in ~/.claude-codex/runtime.env and restart the adapter.",
            program.display()
        )
    })
}
