//! How Claude Code is started.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use tokio::process::Command;

use super::wire::{FlagSettings, Hook, Hooks, Initialize};
use crate::backend::TurnOptions;
use crate::files;
use crate::settings::Settings;

/// These wait for a dialog that Codex's clients are not shown.
const TOOLS_WITHOUT_A_DIALOG: &str = "AskUserQuestion,EnterPlanMode,ExitPlanMode";
const ANSWER_ONLY: [&str; 3] = ["--tools=", "--strict-mcp-config", "--no-session-persistence"];

/// A Claude Code that is only asked what it offers.
pub fn probe(settings: &Settings) -> Result<Command> {
    let mut command = base(settings, Path::new("/"), false)?;
    command.args(ANSWER_ONLY);
    Ok(command)
}

pub fn chat(settings: &Settings, options: &TurnOptions, session: Option<&str>) -> Result<Command> {
    let mut command = base(settings, &options.cwd, options.trusts_project && !options.answer_only)?;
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
    if !options.trusts_project {
        // With a project's settings left out, this is how its CLAUDE.md still reaches Claude.
        command.env("CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD", "1").arg("--add-dir").arg(&options.cwd);
    }
    // Claude Code writes here outside the sandbox, so no confined command may plant a link here.
    let private = settings.home().join("tmp");
    files::create_private_folder(&private).with_context(|| format!("cannot create {}", private.display()))?;
    command.env("CLAUDE_CODE_TMPDIR", private);
    let fixed = json!({ "autoMode": { "classifyAllShell": true }, "disableSkillShellExecution": options.is_confined });
    command.arg(format!("--settings={fixed}"));
    Ok(command)
}

/// What goes over standard input rather than the command line, which every user can read.
pub fn initialize(options: &TurnOptions) -> Initialize<'_> {
    let mut json_schema = options.output_schema.clone();
    if let Some(schema) = json_schema.as_mut().and_then(|schema| schema.as_object_mut()) {
        // Claude Code refuses the draft that the App names.
        schema.remove("$schema");
    }
    let hook = |id, matcher, on_failure| [Hook { hook_callback_ids: [id], matcher, on_failure }];
    let hooks = Hooks {
        pre_tool_use: hook("policy", None, Some("block")),
        post_tool_use: hook("ran", Some("Bash|Monitor"), None),
        post_tool_use_failure: hook("failed", Some("Bash|Monitor"), None),
        user_prompt_submit: hook("briefing", None, None),
    };
    Initialize {
        hooks: (!options.answer_only).then_some(hooks),
        ask_when_auto_mode_cannot_check: true,
        json_schema,
        system_prompt: options.base_instructions.as_deref().map(|text| [text]),
        append_system_prompt: options.developer_instructions.as_deref(),
    }
}

pub fn flag_settings(options: &TurnOptions) -> FlagSettings {
    // A skill's inline commands pass no hook, so nothing could confine them.
    FlagSettings { effort_level: options.effort, disable_skill_shell_execution: options.is_confined }
}

/// The files from which Claude Code takes its permission rules.
pub fn settings_files(settings: &Settings, options: &TurnOptions) -> Vec<PathBuf> {
    let of_project = ["settings.json", "settings.local.json"].map(|name| options.cwd.join(".claude").join(name));
    of_project
        .into_iter()
        .filter(|_| options.trusts_project)
        .chain([settings.claude_folder().join("settings.json")])
        .collect()
}

/// Whether a running process can be brought from one set of options to the other.
pub fn can_change_live(running: &TurnOptions, wanted: &TurnOptions) -> bool {
    let TurnOptions { model, effort, show_reasoning, is_confined, auto_review, briefing, .. } = wanted.clone();
    TurnOptions { model, effort, show_reasoning, is_confined, auto_review, briefing, ..running.clone() } == *wanted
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
