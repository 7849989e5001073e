//! What Claude Code must be told for a chat's features to work.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tokio::process::Command;

use super::wire::{FlagSettings, Hook, Hooks, Initialize};
use super::{launch, setup};
use crate::backend::TurnOptions;
use crate::settings::Settings;
use crate::system::files;

pub fn add_to(command: &mut Command, settings: &Settings) -> Result<()> {
    // Only the client changes a chat's mode.
    command.args(["--disallowedTools=EnterPlanMode", "--include-hook-events"]);
    // This pair gives Claude one tool that writes the whole checklist.
    command.env("CLAUDE_CODE_ENABLE_TODO_TOOLS", "1").env("CLAUDE_CODE_ENABLE_TASKS", "0");
    command.envs(settings.file_checkpointing.then_some(("CLAUDE_CODE_ENABLE_SDK_FILE_CHECKPOINTING", "true")));
    // Claude Code writes here outside the sandbox, so no confined command may plant a link here.
    let private = settings.home().join("tmp");
    files::create_private_folder(&private).with_context(|| format!("cannot create {}", private.display()))?;
    command.env("CLAUDE_CODE_TMPDIR", private);
    Ok(())
}

/// Claude Code takes one set of settings at its start, so `setup` passes these with the user's.
pub fn fixed_settings(options: &TurnOptions) -> Value {
    json!({
        "autoMode": { "classifyAllShell": true }, "useAutoModeDuringPlan": false, "disableSkillShellExecution": options.is_confined,
    })
}

/// What goes over standard input rather than the command line, which every user can read.
pub fn initialize(options: &TurnOptions) -> Initialize<'_> {
    let mut json_schema = options.output_schema.clone();
    if let Some(schema) = json_schema.as_mut().and_then(|schema| schema.as_object_mut()) {
        // Claude Code refuses the draft that the App names.
        schema.remove("$schema");
    }
    let hook = |id, on_failure| [Hook { hook_callback_ids: [id], on_failure }];
    let hooks = Hooks {
        pre_tool_use: hook("policy", Some("block")),
        post_tool_use: hook("ran", None),
        post_tool_use_failure: hook("failed", None),
        subagent_stop: hook("answered", None),
        user_prompt_submit: hook("briefing", None),
    };
    Initialize {
        hooks: (!options.answer_only).then(|| hooks.into()),
        json_schema: json_schema.map(Box::new),
        sdk_mcp_servers: options.tools.iter().map(|server| server.name.as_str()).collect(),
        ask_when_auto_mode_cannot_check: true,
        forward_subagent_text: true,
        per_task_stop_affordance: true,
        setup: setup::fields(options).into(),
    }
}

pub fn flag_settings(options: &TurnOptions) -> FlagSettings {
    // A skill's inline commands pass no hook, so nothing could confine them.
    FlagSettings { effort_level: options.model.effort, disable_skill_shell_execution: options.is_confined }
}

/// The files from which Claude Code takes its permission rules.
pub fn settings_files(settings: &Settings, options: &TurnOptions) -> Vec<PathBuf> {
    let of_project = ["settings.json", "settings.local.json"].map(|name| options.cwd.join(".claude").join(name));
    let own = launch::config_folder(settings, &options.model).join("settings.json");
    of_project.into_iter().filter(|_| options.trusts_project).chain([own]).collect()
}

/// Whether a running process can be brought from one set of options to the other.
pub fn can_change_live(running: &TurnOptions, wanted: &TurnOptions) -> bool {
    let TurnOptions { model, is_planning, is_confined, auto_review, briefing, .. } = wanted.clone();
    launch::is_same_process(&running.model, &model)
        && TurnOptions { model, is_planning, is_confined, auto_review, briefing, ..running.clone() } == *wanted
}
