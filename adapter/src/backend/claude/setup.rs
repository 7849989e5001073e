//! Hands the user's set-up to Claude Code. It goes over standard input, since it holds credentials.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;
use tokio::process::Command;

use super::features;
use crate::backend::TurnOptions;
use crate::config::Table;
use crate::policy::tools::mcp_name;
use crate::settings::Settings;
use crate::setup::Setup;
use crate::setup::agents::Agents;
use crate::setup::mcp::{Server, Transport};

/// Claude Code has these tools only when it is told to allow them.
const ON_REQUEST: [&str; 2] = ["Glob", "Grep"];

/// Its part of the `initialize` request.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Fields<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    system_prompt: Option<[&'a str; 1]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    append_system_prompt: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    append_subagent_system_prompt: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    agents: Option<&'a Agents>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    mcp_servers: BTreeMap<&'a str, ServerEntry<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    settings: Option<ClaudeSettings<'a>>,
}

#[derive(Serialize)]
struct ServerEntry<'a> {
    #[serde(flatten)]
    transport: Transport,
    #[serde(flatten)]
    more: &'a Table,
}

#[derive(Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct ClaudeSettings<'a> {
    claude_md_excludes: &'a [PathBuf],
    skill_overrides: BTreeMap<&'a str, &'a str>,
    permissions: Permissions<'a>,
    hooks: Table,
    #[serde(flatten)]
    fixed: Value,
}

/// It has no allow rules: those are the adapter's to apply, within the sandbox.
#[derive(Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct Permissions<'a> {
    ask: &'a [String],
    deny: Vec<String>,
    /// Unlike `--add-dir`, this loads no skills, hooks or plugins from a folder.
    additional_directories: &'a [PathBuf],
}

pub fn fields(options: &TurnOptions) -> Fields<'_> {
    let setup = &options.setup;
    Fields {
        system_prompt: setup.base_instructions.as_deref().map(|text| [text]),
        append_system_prompt: setup.instructions.as_deref(),
        append_subagent_system_prompt: setup.from_files.as_deref(),
        agents: Some(&setup.agents).filter(|agents| !agents.is_empty()),
        mcp_servers: setup.mcp_servers.iter().map(|(name, server)| (name.as_str(), entry(server))).collect(),
        settings: claude_settings(setup).map(|own| ClaudeSettings { fixed: features::fixed_settings(options), ..own }),
    }
}

pub fn add_to(command: &mut Command, settings: &Settings, options: &TurnOptions) -> Result<()> {
    let setup = &options.setup;
    if setup.base_instructions.is_some() || setup.instructions.is_some() {
        // Otherwise a resumed chat keeps the instructions of its first turn.
        command.arg("--system-prompt-snapshot=off").env("CLAUDE_CODE_ENABLE_APPEND_SUBAGENT_PROMPT", "1");
    }
    if claude_settings(setup).is_some() {
        command.args(["--await-initialize", "--initialize-fields=settings"]);
    } else {
        // This also suits a Claude Code that is too old to wait for `initialize`.
        command.arg(format!("--settings={}", features::fixed_settings(options)));
        command.args((!setup.mcp_servers.is_empty()).then_some("--await-initialize"));
    }
    let requested = settings.allowed_tools.iter().filter(|tool| ON_REQUEST.contains(&tool.as_str()));
    command.args(requested.map(|tool| format!("--allowedTools={tool}")));
    if !options.trusts_project {
        // With a project's settings left out, this is how its CLAUDE.md files still reach Claude.
        command.env("CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD", "1");
        command.args(setup.project_folders.iter().flat_map(|folder| ["--add-dir".as_ref(), folder.as_os_str()]));
    }
    Ok(())
}

fn claude_settings(setup: &Setup) -> Option<ClaudeSettings<'_>> {
    let filtered_out = setup
        .mcp_servers
        .iter()
        .flat_map(|(name, server)| server.filter.without.iter().map(|tool| mcp_name(name, tool)));
    let settings = ClaudeSettings {
        claude_md_excludes: &setup.withheld_files,
        skill_overrides: setup.disabled_skills.iter().map(|name| (name.as_str(), "off")).collect(),
        permissions: Permissions {
            ask: &setup.permissions.ask,
            deny: setup.permissions.deny.iter().cloned().chain(filtered_out).collect(),
            additional_directories: &setup.added_folders,
        },
        hooks: setup.hooks.clone(),
        fixed: Value::Null,
    };
    (settings != ClaudeSettings::default()).then_some(settings)
}

fn entry(server: &Server) -> ServerEntry<'_> {
    let mut transport = server.transport.clone();
    // Claude Code starts every server in the chat's folder.
    if let Transport::Stdio { command, args, cwd: Some(cwd), .. } = &mut transport {
        let program = std::mem::replace(command, "/bin/sh".into());
        args.splice(..0, ["-c".into(), r#"cd "$0" && exec "$@""#.into(), cwd.display().to_string(), program]);
    }
    ServerEntry { transport, more: &server.for_claude }
}
