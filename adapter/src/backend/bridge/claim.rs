//! Binds a bridge's one conversation to one thread, across restarts and servers.
//!
//! A file for each address names the thread and the conversation's first message. A turn locks it.

use std::fs::{File, TryLockError};
use std::os::unix::fs::FileExt;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::dialect::{Bridge, Endpoint};
use crate::backend::text_only::Turn;
use crate::system::files;

pub struct Claim {
    file: File,
    owner: Owner,
}

#[derive(Default, Deserialize, Serialize)]
struct Owner {
    session: String,
    /// Tells this conversation from one that someone else began after a restart of the bridge.
    opening: String,
    /// agent-http counts as busy until Claude says that it is done, which it may never do.
    was_left_running: bool,
}

impl Claim {
    /// Waits only for a stopped turn of the same thread.
    pub async fn take(turn: &Turn, endpoint: &Endpoint, poll: Duration) -> Result<Self> {
        let path = Bridge::folder(&turn.settings).join(format!("{}.owner", digest(&endpoint.url.to_string())));
        let cannot = || format!("cannot lock {}", path.display());
        let file = files::open_private(&path).with_context(cannot)?;
        loop {
            let locked = file.try_lock();
            let owner: Owner = serde_json::from_slice(&std::fs::read(&path)?).unwrap_or_default();
            match locked {
                Err(TryLockError::WouldBlock) => ensure!(owner.session == turn.session, refusal(endpoint)),
                locked => return locked.with_context(cannot).map(|()| Self { file, owner }),
            }
            tokio::time::sleep(poll).await;
        }
    }

    /// Whether the conversation that opens with this message is the thread's.
    pub fn is_own(&self, turn: &Turn, opening: &str) -> bool {
        self.owner.session == turn.session && self.owner.opening == digest(opening)
    }

    pub fn was_left_running(&self) -> bool {
        self.owner.was_left_running
    }

    pub fn bind(&mut self, turn: &Turn, opening: &str) -> Result<()> {
        self.owner = Owner { session: turn.session.clone(), opening: digest(opening), was_left_running: false };
        self.save()
    }

    /// Notes that a turn ran out of time, so that the next does not wait for it.
    pub fn give_up(&mut self, bridge: Bridge) -> Result<()> {
        self.owner.was_left_running = bridge == Bridge::AgentHttp;
        self.save()
    }

    /// In place, since the lock is on this very file.
    fn save(&self) -> Result<()> {
        let text = serde_json::to_vec(&self.owner)?;
        let written = self.file.write_all_at(&text, 0).and_then(|()| self.file.set_len(text.len() as u64));
        written.context("cannot note which chat has the bridge")
    }
}

pub fn refusal(endpoint: &Endpoint) -> String {
    format!(
        "{endpoint} holds one conversation, and it is not this chat's. Go on in the chat that began it, or restart the bridge."
    )
}

/// Leaves out white space, which a bridge may trim.
pub fn digest(text: &str) -> String {
    hex::encode(Sha256::digest(text.replace(char::is_whitespace, "")))
}
