//! Hands the user's set-up to Claude Code.

use anyhow::Result;
use serde::Serialize;
use tokio::process::Command;

use crate::backend::TurnOptions;
use crate::settings::Settings;

/// Its part of the `initialize` request.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Fields<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    system_prompt: Option<[&'a str; 1]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    append_system_prompt: Option<&'a str>,
}

pub fn fields(TurnOptions { setup, .. }: &TurnOptions) -> Fields<'_> {
    Fields {
        system_prompt: setup.base_instructions.as_deref().map(|text| [text]),
        append_system_prompt: setup.instructions.as_deref(),
    }
}

pub fn add_to(command: &mut Command, _: &Settings, options: &TurnOptions) -> Result<()> {
    if options.setup.base_instructions.is_some() || options.setup.instructions.is_some() {
        // Otherwise a resumed chat keeps the instructions of its first turn.
        command.arg("--system-prompt-snapshot=off");
    }
    if !options.trusts_project {
        // With a project's settings left out, this is how its CLAUDE.md still reaches Claude.
        command.env("CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD", "1").arg("--add-dir").arg(&options.cwd);
    }
    Ok(())
}
