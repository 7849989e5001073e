//! The config folders that a model router keeps, one for each model.

use std::path::{Path, PathBuf};

use crate::settings::{Settings, absolute, from_home};

pub fn folders(settings: &Settings) -> Vec<PathBuf> {
    let caches =
        subfolders(&settings.environment.home().join(".cache")).into_iter().map(|cache| cache.join("claude-router"));
    let named = settings.router_roots.as_ref().or(settings.router_root.as_ref()).map_or("", String::as_str);
    let named = named.split([',', ':']).map(str::trim).filter(|root| !root.is_empty());
    caches.chain(named.map(|root| absolute(&from_home(root)))).flat_map(|root| subfolders(&root)).collect()
}

/// Claude Code itself knows nothing of these folders: only a program that the user names can use one.
pub fn folder_of(settings: &Settings, model: &str) -> Option<PathBuf> {
    settings.environment.get("CLAUDE_CODEX_CLI")?;
    folders(settings).into_iter().find(|folder| folder.file_name().is_some_and(|name| name == model))
}

fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut folders: Vec<_> = visible.map(|entry| entry.path()).filter(|path| path.is_dir()).collect();
    folders.sort();
    folders
}
