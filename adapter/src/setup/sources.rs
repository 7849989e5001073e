//! Where the set-up for one folder is read from.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::config::project::Project;
use crate::config::{self, Config, Table};
use crate::settings::{Settings, absolute};
use crate::system::{files, surrogates};

pub struct Sources<'a> {
    pub settings: &'a Settings,
    pub cwd: PathBuf,
    pub project: Project,
    /// Codex's `config.toml` under the `-c` flags, for what no project may set.
    pub user: Value,
    /// The same, with a trusted project's files between them.
    pub codex: Value,
    /// What clients have saved.
    pub saved: Value,
    pub skill_roots: Vec<PathBuf>,
    /// The folder that Claude Code runs from, and reads by itself.
    pub claude_folder: PathBuf,
}

impl<'a> Sources<'a> {
    pub fn read(settings: &'a Settings, config: &Config, cwd: &Path) -> Result<Self> {
        let cwd = absolute(cwd);
        let project = config.in_folder(&cwd)?.project;
        let user = config::read_toml(&config.codex_file)?;
        let mut codex = user.clone();
        for file in project.trusted(".codex/config.toml") {
            config::merge(&mut codex, config::read_toml(&file)?);
        }
        let [user, codex] = [user, codex].map(|mut table| {
            config::merge(&mut table, config.flags.clone());
            table.into()
        });
        let (saved, skill_roots) = (config.saved()?.into(), config.skill_roots.lock().clone());
        Ok(Self { settings, cwd, project, user, codex, saved, skill_roots, claude_folder: settings.claude_folder() })
    }

    /// For a chat that goes on though its configuration cannot be read. It trusts no project.
    pub fn without_config(settings: &'a Settings, cwd: &Path) -> Self {
        let project = Project { trust: None, ..Project::of(cwd, &HashMap::new(), &settings.claude_state_file()) };
        let (user, codex, saved, skill_roots) = Default::default();
        Self {
            settings,
            cwd: cwd.into(),
            project,
            user,
            codex,
            saved,
            skill_roots,
            claude_folder: settings.claude_folder(),
        }
    }

    /// The Claude Code folder that every chat inherits from.
    pub fn inherited_folder(&self) -> Option<PathBuf> {
        self.settings.inherited_folder.as_deref().map(absolute)
    }

    /// The same, unless Claude Code reads it anyway.
    pub fn foreign_folder(&self) -> Option<PathBuf> {
        self.inherited_folder().filter(|folder| files::resolve(folder) != files::resolve(&self.claude_folder))
    }

    /// The files of a trusted project that Claude Code takes settings from.
    pub fn project_settings(&self) -> impl Iterator<Item = PathBuf> {
        let names = ["settings.json", "settings.local.json"].into_iter().filter(|_| self.project.is_trusted());
        names.map(|name| self.cwd.join(".claude").join(name))
    }
}

/// A file that does not exist or is blank has no text.
pub fn read_text(file: &Path) -> Result<Option<String>> {
    let text = files::read_text(file).with_context(|| format!("cannot read {}", file.display()))?;
    Ok(text.filter(|text| !text.trim().is_empty()))
}

/// A file without text is an empty object.
pub fn read_json<T: DeserializeOwned>(file: &Path) -> Result<T> {
    let read = |text: &str| decode(&surrogates::parse(text.as_bytes())?);
    read(read_text(file)?.as_deref().unwrap_or("{}")).with_context(|| format!("cannot read {}", file.display()))
}

/// Names the field at fault, and never quotes its value, which may be a secret.
pub fn decode<T: DeserializeOwned>(value: &Value) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let (field, reason) = (error.path().to_string(), error.inner().to_string());
        let subject = if field == "." { "it".into() } else { format!("`{field}`") };
        match reason.rsplit_once(", expected ") {
            Some((_, expected)) if expected.starts_with("struct") => anyhow!("{subject} must be a map"),
            Some((_, expected)) => anyhow!("{subject} must be {expected}"),
            None => anyhow!("{reason}"),
        }
    })
}

/// The entries of a table. Any other value has none.
pub fn entries(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().into_iter().flat_map(Table::iter)
}

/// The files under a folder that `is_wanted`, in order. It follows links, and skips what is hidden.
pub fn files_under(folder: &Path, is_wanted: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    const MAX_DEPTH: usize = 7;
    const MAX_ENTRIES: usize = 20_000;
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.standard_filters(false).hidden(true).follow_links(true).max_depth(Some(MAX_DEPTH));
    walk.filter_entry(|entry| entry.file_name() != "node_modules").sort_by_file_name(Ord::cmp);
    let found = walk.build().take(MAX_ENTRIES).flatten().map(ignore::DirEntry::into_path);
    found.filter(|path| is_wanted(path) && path.is_file()).collect()
}

pub fn is_markdown(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "md")
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
