//! A thread's own git worktree.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::protocol::SettingsChange;
use crate::system::files;
use crate::system::git::Git;

/// A stored format.
#[derive(Clone, Deserialize, Serialize)]
pub struct Worktree {
    /// The checkout that the client named, and goes on naming.
    checkout: PathBuf,
    folder: PathBuf,
}

impl Worktree {
    /// Branches from the commit that `cwd` is on. Returns `None` outside a repository.
    pub async fn add(cwd: &Path, root: &Path, thread: &str) -> Result<Option<Self>> {
        let git = Git::at(cwd).await;
        let Some(checkout) = git.query("rev-parse", &["--show-toplevel"]).await else { return Ok(None) };
        files::create_private_folder(root)?;
        let folder = root.join(thread);
        let mut add = git.command("worktree");
        let output = add
            .args(["add", "--quiet", "-b", &format!("claude-codex/{thread}")])
            .arg(&folder)
            .arg("HEAD")
            .output()
            .await?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
        Ok(Some(Self { checkout: checkout.into(), folder }))
    }

    /// Moves a request's folders from the checkout to their places in the worktree.
    pub fn redirect(&self, change: &mut SettingsChange) {
        for path in change.cwd.iter_mut().chain(change.runtime_workspace_roots.iter_mut().flatten()) {
            let resolved = files::resolve(path);
            // The worktrees may themselves be kept inside the checkout.
            if let Ok(within) = resolved.strip_prefix(&self.checkout)
                && !resolved.starts_with(files::resolve(&self.folder))
            {
                *path = self.folder.join(within).components().collect();
            }
        }
    }
}
