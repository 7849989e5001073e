//! Ends the Claude Code processes that a dead adapter left running, and no others.
//!
//! Each process has a record while it runs. An id alone proves nothing, since ids are used again.

mod start_time;
mod tree;

use std::path::{Path, PathBuf};
use std::time::Duration;

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use serde::{Deserialize, Serialize};

use crate::settings::Settings;
use crate::system::files;

/// How long an orphan has to end its own commands.
const GRACE: Duration = Duration::from_secs(2);

#[derive(Deserialize, Serialize)]
struct Entry {
    adapter: Identity,
    claude: Identity,
}

#[derive(Deserialize, Serialize)]
pub struct Identity {
    pub id: u32,
    started: String,
}

impl Identity {
    pub fn of(id: u32) -> Option<Self> {
        Some(Self { id, started: start_time::of(id)? })
    }

    pub fn is_running(&self) -> bool {
        start_time::of(self.id).is_some_and(|started| started == self.started)
    }
}

pub struct Record {
    file: PathBuf,
    entry: Entry,
}

impl Record {
    /// A chat runs even if its record cannot be kept.
    pub fn keep(settings: &Settings, id: u32) -> Option<Self> {
        let entry = Entry { adapter: Identity::of(std::process::id())?, claude: Identity::of(id)? };
        let file = folder(settings).join(format!("{}-{id}.json", entry.adapter.id));
        files::create_private_folder(&folder(settings)).ok()?;
        std::fs::write(&file, serde_json::to_vec(&entry).ok()?).ok()?;
        Some(Self { file, entry })
    }

    fn read(file: &Path) -> Option<Self> {
        Some(Self { entry: serde_json::from_slice(&std::fs::read(file).ok()?).ok()?, file: file.into() })
    }

    /// Returns whether the process was still there.
    fn signal(&self, signal: Signal) -> bool {
        self.entry.claude.is_running() && killpg(Pid::from_raw(self.entry.claude.id as i32), signal).is_ok()
    }
}

impl Drop for Record {
    fn drop(&mut self) {
        if !self.entry.claude.is_running() {
            let _ = std::fs::remove_file(&self.file);
        }
    }
}

pub async fn reap(settings: &Settings) {
    let files = files::in_folder(&folder(settings), "json").unwrap_or_default();
    let mut orphans: Vec<_> = files.iter().filter_map(|file| Record::read(file)).collect();
    orphans.retain(|record| !record.entry.adapter.is_running() && record.signal(Signal::SIGTERM));
    if !orphans.is_empty() {
        tokio::time::sleep(GRACE).await;
        orphans.retain(|record| record.signal(Signal::SIGKILL));
    }
    tracing::debug!(killed = orphans.len(), "looked for orphans");
}

fn folder(settings: &Settings) -> PathBuf {
    settings.home().join("processes")
}
