//! Finding a thread, and loading a stored one.

use std::sync::Arc;

use futures_util::FutureExt;

use super::Hub;
use crate::protocol::*;
use crate::store::{ThreadKey, ThreadRecord};

impl Hub {
    /// A loaded thread as its task has it, or else as it is stored.
    pub async fn find(&self, id: &str) -> RpcResult<Option<ThreadRecord>> {
        if let Some(record) = self.with_thread(id, |chat| chat.refreshed().boxed()).await {
            return Ok(Some(record?));
        }
        let id = id.to_owned();
        Ok(self.store.run(move |database| database.thread(&id)).await?)
    }

    pub async fn stored(&self, id: &str) -> RpcResult<(ThreadKey, ThreadRecord)> {
        self.find(id).await?.and_then(|record| Some((record.key?, record))).ok_or_else(|| RpcError::no_rollout(id))
    }

    pub async fn claim(&self, key: ThreadKey, id: &str) -> RpcResult<()> {
        match self.store.run(move |database| database.claim(key)).await? {
            true => Ok(()),
            false => Err(RpcError::invalid(format!("thread {id} already has an active writer"))),
        }
    }

    /// Loads a stored thread, unless it is loaded.
    pub async fn reload(self: &Arc<Self>, id: &str) -> RpcResult<()> {
        if self.status(id) != ThreadStatus::NotLoaded {
            return Ok(());
        }
        let (key, record) = self.stored(id).await?;
        if record.archived {
            return Err(RpcError::invalid(format!(
                "session {id} is archived. Run `codex unarchive {id}` to unarchive it first."
            )));
        }
        self.claim(key, id).await?;
        // Its last server may have written to it until it let go.
        let (record, extras) = (self.stored(id).await?.1, self.store.run(move |database| database.extras(key)).await?);
        // A leader chat may have loaded it meanwhile.
        if self.status(id) == ThreadStatus::NotLoaded {
            self.load(record, extras);
            self.clients.notify(&Notification::StatusChanged { thread_id: id, status: &ThreadStatus::Idle });
        }
        Ok(())
    }
}
