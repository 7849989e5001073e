//! The project that a folder is in, and whether its own settings may take effect.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::system::files::{self, folder_of, resolve};

#[derive(Clone, Debug, PartialEq)]
pub struct Project {
    /// From the repository's root down to the working folder, which alone is here outside a repository.
    pub folders: Vec<PathBuf>,
    pub trust: Option<Trust>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Trust {
    Trusted,
    Untrusted,
}

/// An entry of Codex's `projects` table.
#[derive(Deserialize)]
pub struct CodexProject {
    trust_level: Option<Trust>,
}

#[derive(Deserialize)]
struct ClaudeState {
    projects: HashMap<PathBuf, ClaudeProject>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ClaudeProject {
    #[serde(default)]
    has_trust_dialog_accepted: bool,
}

impl Project {
    /// Codex's word on the project counts first, and then Claude Code's trust dialog.
    pub fn of(cwd: &Path, codex: &HashMap<PathBuf, CodexProject>, claude_state: &Path) -> Self {
        let is_root = |folder: &Path| folder.join(".git").is_file() || folder.join(".git/HEAD").exists();
        let depth = cwd.ancestors().position(is_root).unwrap_or(0);
        let mut folders: Vec<_> = cwd.ancestors().take(depth + 1).map(PathBuf::from).collect();
        let names: Vec<_> = [cwd.into(), folders[depth].clone()]
            .into_iter()
            .chain(main_checkout(&folders[depth]))
            .flat_map(|folder| [resolve(&folder), folder])
            .collect();
        let by_claude = || {
            let state: ClaudeState = serde_json::from_str(&files::read_text(claude_state).ok()??).ok()?;
            let is_accepted = |name| state.projects.get(name).is_some_and(|project| project.has_trust_dialog_accepted);
            names.iter().any(is_accepted).then_some(Trust::Trusted)
        };
        folders.reverse();
        Self { trust: names.iter().find_map(|name| codex.get(name)?.trust_level).or_else(by_claude), folders }
    }

    pub fn is_trusted(&self) -> bool {
        self.trust == Some(Trust::Trusted)
    }

    /// This path in each of the project's folders, outermost first, and in none unless it is trusted.
    pub fn trusted(&self, path: &str) -> impl Iterator<Item = PathBuf> {
        self.folders.iter().filter(|_| self.is_trusted()).map(move |folder| folder.join(path))
    }
}

/// Where a `.git` pointer file leads: the checkout's own folder, and the one that worktrees share.
pub fn repository_folders(dot_git: &Path) -> Vec<PathBuf> {
    let own = pointed_to(dot_git, "gitdir:");
    let shared = own.as_ref().and_then(|own| pointed_to(&own.join("commondir"), ""));
    own.into_iter().chain(shared).collect()
}

/// A worktree shares its repository's trust, if the repository agrees that it is one.
fn main_checkout(root: &Path) -> Option<PathBuf> {
    let [own, shared] = repository_folders(&root.join(".git")).try_into().ok()?;
    let is_mutual = own.starts_with(&shared) && pointed_to(&own.join("gitdir"), "")? == resolve(&root.join(".git"));
    is_mutual.then(|| folder_of(&shared).into())
}

fn pointed_to(file: &Path, prefix: &str) -> Option<PathBuf> {
    let text = files::read_text(file).ok()??;
    Some(resolve(&folder_of(file).join(text.strip_prefix(prefix)?.trim())))
}
