//! What `install` has made, so that `uninstall` removes that and nothing else.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::settings::Environment;
use crate::settings::programs::is_adapter;
use crate::system::files;

#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
pub struct Receipt {
    pub files: BTreeSet<PathBuf>,
    pub folders: BTreeSet<PathBuf>,
}

impl Receipt {
    pub fn path(environment: &Environment) -> PathBuf {
        crate::settings::absolute(&environment.home().join(".claude-codex/install.json"))
    }

    pub fn read(path: &Path) -> Result<Option<Self>> {
        let read = || anyhow::Ok(files::read_text(path)?.map(|text| serde_json::from_str(&text)).transpose()?);
        read().with_context(|| format!("cannot read {}; mend or delete it", path.display()))
    }

    /// Codex's own installer may have replaced the file since.
    pub fn owns(&self, path: &Path) -> bool {
        self.files.contains(path) && super::is_taken(path) && is_adapter(path)
    }
}
