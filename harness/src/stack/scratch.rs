//! A throw-away home and workspace.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

/// Not `/tmp`, which Codex's sandbox lets every command write to, and not the user's home, whose
/// instruction files the agents would read.
const DEFAULT_PARENT: &str = "/var/tmp";

pub struct Scratch {
    root: PathBuf,
    _folder: TempDir,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        let parent = std::env::var_os("CODEX_CONFORM_SCRATCH").map_or(DEFAULT_PARENT.into(), PathBuf::from);
        let folder = tempfile::Builder::new().prefix("conform-").tempdir_in(&parent).with_context(|| {
            format!("cannot make a scratch folder in {}; set CODEX_CONFORM_SCRATCH to another", parent.display())
        })?;
        let scratch = Self { root: folder.path().canonicalize()?, _folder: folder };
        for folder in [scratch.codex_home(), scratch.workspace(), scratch.bin(), scratch.root.join("tmp")] {
            std::fs::create_dir_all(folder)?;
        }
        Ok(scratch)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn home(&self) -> PathBuf {
        self.root.join("home")
    }

    pub fn codex_home(&self) -> PathBuf {
        self.home().join(".codex")
    }

    pub fn workspace(&self) -> PathBuf {
        self.root.join("workspace")
    }

    /// Comes first on PATH.
    pub fn bin(&self) -> PathBuf {
        self.root.join("bin")
    }

    /// Nothing is inherited, so that no credential or setting of the machine gets in.
    pub fn environment(&self) -> BTreeMap<String, String> {
        let variables = [
            ("HOME", self.home().display().to_string()),
            ("TMPDIR", self.root.join("tmp").display().to_string()),
            ("PATH", format!("{}:/usr/local/bin:/usr/bin:/bin", self.bin().display())),
            ("SHELL", "/bin/bash".into()),
            ("LANG", "C.UTF-8".into()),
        ];
        variables.map(|(name, value)| (name.to_owned(), value)).into()
    }
}
