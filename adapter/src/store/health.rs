//! Whether the database can be used.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use nix::unistd::{AccessFlags, access};

use super::Store;

impl Store {
    /// Returns the database's file, or `None` if it is yet to be made. It does not make it.
    pub async fn verify(&self) -> Result<Option<&Path>> {
        if !self.path.exists() {
            let nearest = self.path.ancestors().find(|folder| folder.exists()).unwrap_or(&self.path);
            ensure!(nearest.is_dir(), "{} is not a folder", nearest.display());
            access(nearest, AccessFlags::W_OK).with_context(|| format!("cannot write to {}", nearest.display()))?;
            return Ok(None);
        }
        self.run(|database| {
            let verdict: String = database.sql.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
            ensure!(verdict == "ok", "it is damaged");
            Ok(())
        })
        .await?;
        Ok(Some(&self.path))
    }
}
