//! What `CLAUDE_CODEX_CLAUDE_CONFIG_DIR` brings to a Claude Code that runs from another folder.

use std::path::Path;

use serde::Deserialize;

use super::agents::{self, Agents};
use super::instructions::Document;
use super::sources::{files_under, is_markdown, read_json};
use super::{Faults, Sources};
use crate::config::Table;

#[derive(Default)]
pub struct Inherited {
    pub documents: Vec<Document>,
    pub agents: Agents,
    pub permissions: Permissions,
    pub hooks: Table,
}

/// One of Claude Code's `settings.json` files.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SettingsFile {
    permissions: Permissions,
    pub hooks: Table,
    pub disable_all_hooks: Option<bool>,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Permissions {
    allow: Vec<String>,
    pub ask: Vec<String>,
    pub deny: Vec<String>,
}

pub fn read(sources: &Sources, faults: &mut Faults) -> Option<Inherited> {
    let (folder, settings) = (sources.foreign_folder()?, sources.settings);
    let files = [folder.join("CLAUDE.md")].into_iter().chain(files_under(&folder.join("rules"), is_markdown));
    let documents = files.filter_map(|file| Document::read(file, faults)).collect();
    let mut agents = Agents::new();
    if settings.inherits_agents {
        agents = agents::of_claude(&folder.join("agents"), faults);
        // Claude Code finds a project's agents itself, and these would take their place.
        for folder in sources.project.trusted(".claude/agents") {
            agents::of_claude(&folder, &mut Faults::default()).keys().for_each(|name| drop(agents.remove(name)));
        }
    }
    let mut file = SettingsFile::default();
    if settings.inherits_permissions || takes_hooks(sources) {
        file = faults.note(read_json(&folder.join("settings.json"))).unwrap_or_default();
    }
    Some(Inherited {
        documents,
        agents,
        permissions: if settings.inherits_permissions { file.permissions } else { Permissions::default() },
        hooks: if takes_hooks(sources) && file.disable_all_hooks != Some(true) { file.hooks } else { Table::new() },
    })
}

pub fn takes_hooks(sources: &Sources) -> bool {
    matches!(sources.settings.inherits_hooks.as_deref(), Some("user" | "project"))
}

/// Every call comes to the adapter, so it is the one to apply allow rules.
pub fn allow_rules(sources: &Sources) -> Vec<String> {
    let Some(folder) = sources.inherited_folder().filter(|_| sources.settings.inherits_permissions) else {
        return vec![];
    };
    let rules = |file: &Path| read_json::<SettingsFile>(file).unwrap_or_default().permissions.allow;
    sources.project_settings().chain([folder.join("settings.json")]).flat_map(|file| rules(&file)).collect()
}
