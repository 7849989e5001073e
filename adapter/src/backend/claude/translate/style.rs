//! How one thread's turns are shown.

use std::path::{Path, PathBuf};

use super::super::launch;
use super::super::tools::{Display, ToolCall};
use crate::backend::TurnOptions;
use crate::policy::Action;
use crate::settings::Settings;
use crate::system::files;

const MAX_DIFFED_BYTES: u64 = 4 << 20;

#[derive(Clone)]
pub struct Style {
    pub cwd: PathBuf,
    pub show_reasoning: bool,
    pub wants_json: bool,
    pub shows_drafts: bool,
    pub read_file: fn(&Path) -> Option<String>,
    /// Servers of ours, whose calls the thread shows itself.
    pub(in crate::backend::claude) unshown_servers: Vec<String>,
    pub(in crate::backend::claude) config_folder: Option<PathBuf>,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            cwd: "/".into(),
            show_reasoning: true,
            wants_json: false,
            shows_drafts: false,
            read_file: |_| None,
            unshown_servers: vec![],
            config_folder: None,
        }
    }
}

impl Style {
    pub fn new(options: &TurnOptions, settings: &Settings) -> Self {
        Self {
            cwd: options.cwd.clone(),
            show_reasoning: options.model.show_reasoning,
            wants_json: options.output_schema.is_some(),
            shows_drafts: settings.live_file_changes,
            read_file: |path| match files::read_bounded(path, MAX_DIFFED_BYTES) {
                Ok(bytes) => Some(String::from_utf8_lossy_owned(bytes)),
                Err(_) => path.exists().then(String::new),
            },
            unshown_servers: options
                .tools
                .iter()
                .filter(|server| !server.is_shown)
                .map(|server| server.name.clone())
                .collect(),
            config_folder: Some(files::resolve(&launch::config_folder(settings, &options.model))),
        }
    }

    pub(super) fn display(&self, call: &ToolCall) -> Display {
        match call.permission().action {
            Action::Mcp { server, .. } if self.unshown_servers.contains(&server) => Display::Never,
            action if matches!(self.note_path(&action)[..], ["plans", _]) => Display::Never,
            _ => call.display(),
        }
    }

    /// Whether it edits Claude's plan or its memory, which are its own and are never executed.
    pub fn is_own_note(&self, action: &Action) -> bool {
        matches!(self.note_path(action)[..], ["plans", _] | ["projects", _, "memory", _, ..])
    }

    fn note_path<'a>(&self, action: &'a Action) -> Vec<&'a str> {
        let (Action::Edit { path }, Some(folder)) = (action, &self.config_folder) else { return vec![] };
        let within = path.strip_prefix(folder).ok().and_then(Path::to_str).filter(|within| within.ends_with(".md"));
        within.map_or(vec![], |within| within.split('/').collect())
    }
}
