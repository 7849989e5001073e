//! Files, processes, fuzzy search and git on the adapter's machine.

pub mod diff_to_remote;
pub mod exec;
pub mod fs;
pub mod fuzzy;
pub mod process;
mod registry;
pub mod unique_directory;
pub mod watch;

use std::path::{Component, PathBuf};

use serde::Deserialize;

use crate::protocol::RpcResult;

/// What one connection has going on this machine.
#[derive(Default)]
pub struct Host {
    processes: process::Processes,
    watches: watch::Watches,
    searches: fuzzy::Searches,
    pub(super) mcp: super::mcp::Pool,
    pub(super) skills: super::skills::Watch,
}

impl Host {
    /// Ends all of it, and refuses more.
    pub fn close(&self) {
        self.processes.close();
        self.watches.close();
        self.searches.close();
        self.mcp.clear();
        self.skills.close();
    }
}

/// As in Codex, `..` is resolved in the text, without a look at the disk.
#[derive(Deserialize)]
#[serde(try_from = "PathBuf")]
pub struct AbsolutePath(pub PathBuf);

impl TryFrom<PathBuf> for AbsolutePath {
    type Error = &'static str;

    fn try_from(path: PathBuf) -> Result<Self, Self::Error> {
        if path.is_relative() {
            return Err("AbsolutePathBuf deserialized without a base path");
        }
        let mut plain = PathBuf::new();
        for part in path.components() {
            if part == Component::ParentDir {
                plain.pop();
            } else {
                plain.push(part);
            }
        }
        Ok(Self(plain))
    }
}

async fn blocking<T: Send + 'static>(work: impl FnOnce() -> RpcResult<T> + Send + 'static) -> RpcResult<T> {
    tokio::task::spawn_blocking(work).await.map_err(anyhow::Error::from)?
}
