//! Codex's automatic reviewer is Claude Code's auto mode, whose classifier judges a call that we let go.

use std::path::PathBuf;

use serde::Deserialize;

use crate::policy::Action;
use crate::policy::shell::Script;
use crate::system::files;

/// Auto mode lets these through unjudged when they stay in the working folder, where `.git` is.
const UNJUDGED: [&str; 7] = ["touch", "mkdir", "rm", "rmdir", "mv", "cp", "sed"];

pub struct Reviewer {
    /// The user's allow rules, under which a call would skip the classifier.
    allowed: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SettingsFile {
    permissions: Permissions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Permissions {
    allow: Vec<String>,
}

impl Reviewer {
    pub fn new(settings_files: impl IntoIterator<Item = PathBuf>) -> Self {
        let rules = |file: PathBuf| match files::read_text(&file) {
            Ok(None) => vec![],
            text => {
                let settings = text.ok().flatten().and_then(|text| serde_json::from_str::<SettingsFile>(&text).ok());
                // A file that we cannot read may allow anything.
                settings.map_or(vec!["*".into()], |settings| settings.permissions.allow)
            }
        };
        Self { allowed: settings_files.into_iter().flat_map(rules).collect() }
    }

    /// Whether the classifier is sure to see this call.
    pub fn would_review(&self, tool: &str, action: &Action) -> bool {
        match action {
            Action::Command { line, escalates: true, .. } if tool == "Bash" => {
                let words = Script::parse(line).commands.concat();
                !words.iter().flatten().any(|word| UNJUDGED.contains(&word.as_str()))
            }
            Action::Fetch { .. } | Action::Mcp { .. } => {
                !self.allowed.iter().any(|rule| tool.starts_with(rule.split(['(', '*']).next().unwrap_or_default()))
            }
            _ => false,
        }
    }
}
