//! A tree of files to search by name.

use std::fs;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::rig::list;

const FILES_PER_FOLDER: usize = 20;
const WORDS: [&str; 16] = [
    "adapter", "buffer", "client", "config", "event", "handler", "index", "model", "parser", "queue", "render",
    "schema", "session", "store", "thread", "view",
];

pub(super) struct Tree {
    root: TempDir,
    /// The name of the last file.
    sought: String,
}

impl Tree {
    pub fn new(files: usize) -> Result<Self> {
        let (root, mut random) = (TempDir::new()?, fastrand::Rng::with_seed(1));
        let mut word = || WORDS[random.usize(..WORDS.len())];
        let (mut folder, mut name) = (root.path().to_owned(), String::new());
        for number in 0..files {
            if number.is_multiple_of(FILES_PER_FOLDER) {
                folder = root.path().join(format!("{}/{}/{}{number}", word(), word(), word()));
                fs::create_dir_all(&folder)?;
            }
            name = format!("{}_{}_{number}.rs", word(), word());
            fs::write(folder.join(&name), "")?;
        }
        Ok(Self { root, sought: name })
    }

    /// The params of `fuzzyFileSearch`.
    pub fn search(&self) -> Value {
        json!({ "query": self.sought.replace('_', ""), "roots": [self.root.path()] })
    }

    pub fn check(&self, result: &Value) -> Result<()> {
        let is_found = list(&result["files"]).iter().any(|file| file["file_name"] == self.sought);
        ensure!(is_found, "the output is not whole: fuzzyFileSearch did not find {}", self.sought);
        Ok(())
    }
}
