//! The App's MCP page, which reads and writes `mcp_servers` among the saved settings.

use serde_json::Value;

use super::CodexForm;
use crate::config::Table;
use crate::settings::Settings;

pub const KEY: &str = "mcp_servers";
/// The App writes these for its own Codex threads each time that it starts.
const NEVER_KEPT: [&str; 2] = ["node_repl", "cua_repl"];
const SWITCHED_OFF: &str = "MCP servers added in the App are not used for Claude threads unless the adapter runs with \
    CLAUDE_CODEX_APP_MCP_SERVERS=1. You can also add a server to Claude Code's own MCP config (claude mcp add, or a \
    project's .mcp.json).";

/// Servers that were saved while the switch was on stay saved.
pub fn hide_unused(settings: &Settings, saved: &mut Table) {
    saved.retain(|key, _| settings.app_mcp_servers || key != KEY);
}

/// Whether a client's write to this key is kept, or why it is refused.
pub fn keeps(settings: &Settings, path: &[String]) -> Result<bool, &'static str> {
    match path {
        [key, name, ..] if key == KEY && NEVER_KEPT.contains(&name.as_str()) => Ok(false),
        [key, ..] if key == KEY && !settings.app_mcp_servers => Err(SWITCHED_OFF),
        _ => Ok(true),
    }
}

/// Says why a server that a write has changed could not be started.
pub fn check(saved: &mut Table, before: Option<Value>) -> Result<(), String> {
    let Some(servers) = saved.get_mut(KEY).filter(|servers| before.as_ref() != Some(servers)) else { return Ok(()) };
    let servers = servers.as_object_mut().ok_or("mcp_servers must be a table")?;
    servers.retain(|name, _| !NEVER_KEPT.contains(&name.as_str()));
    let before = before.unwrap_or_default();
    let mut changed = servers.iter().filter(|(name, entry)| before[name] != **entry);
    changed
        .try_for_each(|(name, entry)| CodexForm::of(entry).map(drop).map_err(|fault| format!("{KEY}.{name}: {fault}")))
}
