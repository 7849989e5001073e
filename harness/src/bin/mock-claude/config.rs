//! The user's own Claude Code configuration: settings, commands and MCP servers.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::args::Args;

#[derive(Default)]
pub struct Config {
    pub settings: Value,
    pub mcp_servers: serde_json::Map<String, Value>,
    /// Each slash command's name and text.
    pub commands: Vec<(String, String)>,
}

impl Config {
    pub fn read(args: &Args) -> Self {
        if args.setting_sources.as_ref().is_some_and(|sources| !sources.iter().any(|source| source == "user")) {
            return Self::default();
        }
        let state = json_in(&named_folder().unwrap_or_else(home).join(".claude.json"));
        let command = |file: PathBuf| {
            Some((file.file_name()?.to_str()?.strip_suffix(".md")?.into(), std::fs::read_to_string(&file).ok()?))
        };
        let files = std::fs::read_dir(folder().join("commands")).into_iter().flatten().flatten();
        Self {
            settings: json_in(&folder().join("settings.json")),
            mcp_servers: state["mcpServers"]
                .as_object()
                .filter(|_| !args.strict_mcp_config)
                .cloned()
                .unwrap_or_default(),
            commands: files.filter_map(|file| command(file.path())).collect(),
        }
    }
}

pub fn folder() -> PathBuf {
    named_folder().unwrap_or_else(|| home().join(".claude"))
}

pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn named_folder() -> Option<PathBuf> {
    variable("CLAUDE_CONFIG_DIR").map(PathBuf::from)
}

fn home() -> PathBuf {
    std::env::home_dir().unwrap_or_default()
}

fn json_in(file: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(file).unwrap_or_default()).unwrap_or_default()
}
