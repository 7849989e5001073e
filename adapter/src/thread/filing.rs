//! A loaded thread's part in the library: being kept, its git info, its unread mark and the search index.

use anyhow::Result;

use super::Chat;
use crate::protocol::LibraryNotice;
use crate::store::{Database, ThreadRecord};
use crate::system::git;

impl Chat {
    /// The thread as it is now, with what other requests and servers have changed.
    pub async fn refreshed(&mut self) -> Result<ThreadRecord> {
        if self.record.key.is_some() {
            let id = self.record.id.clone();
            if let Some(stored) = self.hub.store.run(move |database| database.thread_as_stored(&id)).await? {
                (self.record.name, self.record.filing) = (stored.name, stored.filing);
            }
        }
        Ok(self.snapshot().await)
    }

    /// Stores a thread that has had no turn yet, unless it is ephemeral.
    pub async fn keep(&mut self) -> Result<()> {
        if self.record.key.is_none() && !self.record.state.ephemeral {
            let record = self.record.clone();
            self.record.key = Some(self.hub.store.run(move |database| database.save_thread(&record)).await?);
            self.note_checkout().await;
        }
        Ok(())
    }

    /// Records the commit and branch that a newly kept thread starts from.
    pub(super) async fn note_checkout(&mut self) {
        let Some(key) = self.record.key else { return };
        let info @ Some(_) = git::info(&self.record.state.settings.cwd).await else { return };
        let saved = self.hub.store.run(move |database| database.set_git(key, &info)).await;
        saved.unwrap_or_else(|error| tracing::warn!("{error}"));
    }

    /// Marks the thread unread from a turn that has ended.
    pub(super) async fn mark_unread(&mut self, turn: &str) {
        let (Some(key), None, turn) = (self.record.key, &self.record.state.parent, turn.to_owned()) else { return };
        match &self.hub.store.run(move |database| database.add_unread(key, turn)).await {
            Ok(read_state) => {
                self.hub.clients.notify(&LibraryNotice::ReadState { thread_id: &self.record.id, read_state })
            }
            Err(error) => tracing::warn!("{error}"),
        }
    }

    /// Indexes finished messages while nobody waits. A search reads the ones that are left over.
    pub(super) fn index_in_background(&self) {
        let hub = self.hub.clone();
        let index = async move {
            let failed = |error| {
                tracing::warn!("{error}");
                false
            };
            while hub.store.run(Database::index_messages).await.unwrap_or_else(failed) {}
        };
        if self.record.key.is_some() {
            tokio::spawn(index);
        }
    }
}
