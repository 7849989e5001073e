//! The hooks that Claude Code runs in a folder, in Codex's terms.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Sources;
use super::inherited::{SettingsFile, takes_hooks};
use super::sources::{decode, read_json};
use crate::config::{self, Table};

/// Those of Claude Code's events that Codex has a name for.
const EVENTS: [&str; 11] = [
    "preToolUse",
    "permissionRequest",
    "postToolUse",
    "preCompact",
    "postCompact",
    "sessionStart",
    "sessionEnd",
    "userPromptSubmit",
    "subagentStart",
    "subagentStop",
    "stop",
];
const DEFAULT_TIMEOUT_SECONDS: f64 = 600.0;

#[derive(Default, Serialize)]
pub struct Found {
    hooks: Vec<Hook>,
    warnings: Vec<String>,
    errors: Vec<Unreadable>,
}

#[derive(Serialize)]
struct Unreadable {
    path: PathBuf,
    message: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Hook {
    key: String,
    event_name: &'static str,
    #[serde(flatten)]
    handler: Handler,
    matcher: Option<String>,
    timeout_sec: u64,
    status_message: Option<String>,
    source_path: PathBuf,
    source: &'static str,
    display_order: usize,
    enabled: bool,
    /// Tells clients that they can neither review a hook nor switch it off.
    is_managed: bool,
    trust_status: &'static str,
    current_hash: String,
}

#[derive(Deserialize)]
struct Group {
    matcher: Option<String>,
    hooks: Vec<Table>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    r#type: String,
    #[serde(default)]
    command: String,
    #[serde(default)]
    r#async: bool,
    timeout: Option<f64>,
    status_message: Option<String>,
}

#[derive(Serialize)]
#[serde(tag = "handlerType", rename_all = "camelCase")]
enum Handler {
    Command { command: String, r#async: bool },
    Prompt,
    Agent,
}

pub fn find(sources: &Sources) -> Found {
    let inherited = sources.foreign_folder().filter(|_| takes_hooks(sources));
    let folders = inherited.into_iter().chain([sources.claude_folder.clone()]);
    let of_user = folders.map(|folder| (folder.join("settings.json"), "user"));
    let (mut found, mut all_off) = (Found::default(), false);
    for (path, source) in of_user.chain(sources.project_settings().map(|file| (file, "project"))) {
        let added = read_json(&path).and_then(|file: SettingsFile| {
            all_off = file.disable_all_hooks.unwrap_or(all_off);
            found.add(&file.hooks, &path, source)
        });
        added.unwrap_or_else(|fault| found.errors.push(Unreadable { path, message: fault.root_cause().to_string() }));
    }
    found.hooks.iter_mut().for_each(|hook| hook.enabled = !all_off);
    let of_codex =
        sources.project.trusted(".codex/hooks.json").chain([sources.settings.codex_home().join("hooks.json")]);
    let unused = |file: PathBuf| format!("The hooks in {} do not run in Claude's chats.", file.display());
    found.warnings.extend(of_codex.filter(|file| file.is_file()).map(unused));
    found
}

impl Found {
    fn add(&mut self, hooks: &Table, path: &Path, source: &'static str) -> Result<()> {
        for (event, groups) in hooks {
            let name = EVENTS.into_iter().find(|name| name.eq_ignore_ascii_case(event));
            for (place, Group { matcher, hooks }) in decode::<Vec<_>>(groups)?.into_iter().enumerate() {
                for (inner_place, table) in hooks.into_iter().enumerate() {
                    let current_hash = config::version(&table);
                    let Entry { r#type, command, r#async, timeout, status_message } = decode(&table.into())?;
                    let (event_name, handler) = match (name, r#type.as_str()) {
                        (Some(name), "command") => (name, Handler::Command { command, r#async }),
                        (Some(name), "prompt") => (name, Handler::Prompt),
                        (Some(name), "agent") => (name, Handler::Agent),
                        (_, kind) => {
                            let file = path.display();
                            self.warnings.push(format!("A {event} {kind} hook in {file} runs, but cannot be listed."));
                            continue;
                        }
                    };
                    self.hooks.push(Hook {
                        key: format!("{}:{event}:{place}:{inner_place}", path.display()),
                        event_name,
                        handler,
                        matcher: matcher.clone(),
                        timeout_sec: timeout.unwrap_or(DEFAULT_TIMEOUT_SECONDS).ceil() as u64,
                        status_message,
                        source_path: path.into(),
                        source,
                        display_order: self.hooks.len(),
                        enabled: true,
                        is_managed: true,
                        trust_status: "managed",
                        current_hash,
                    });
                }
            }
        }
        Ok(())
    }
}
