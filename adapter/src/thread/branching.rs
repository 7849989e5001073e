//! Forks and reverts. Each gives the agent a copy of its conversation that ends at the cut.

use super::abilities::require;
use super::{Chat, Hub};
use crate::backend::{Ability, FORGOTTEN};
use crate::client::{Replied, Reply};
use crate::protocol::*;
use crate::store::{Cut, Database, Extras, Kept, ThreadKey, ThreadRecord, ThreadState};

impl Hub {
    /// Makes a thread that has its source's turns before a cut.
    pub async fn fork(
        &self,
        source: ThreadRecord,
        key: ThreadKey,
        cut: Cut,
        mut fork: ThreadRecord,
    ) -> RpcResult<(ThreadRecord, Extras)> {
        let (kept, client_tools) = self
            .store
            .change(move |database| Ok((database.cut(key, cut)?, database.extras(key)?.client_tools)))
            .await?;
        let (session, extras) = self.branch(&source.state, &kept).await?;
        let extras = Extras { client_tools, ..extras };
        (fork.state.session, fork.state.usage) = (session, kept.bookmark.usage.clone());
        if !kept.is_empty {
            (fork.name, fork.state.preview) = (source.name.filter(|_| !fork.state.ephemeral), source.state.preview);
        }
        if fork.state.ephemeral {
            return Ok((fork, extras));
        }
        let write = move |database: &mut Database| {
            let key = database.save_thread(&fork)?;
            database.save_extras(key, &extras)?;
            database.copy_kept(&kept, key)?;
            Ok((ThreadRecord { key: Some(key), ..fork }, extras))
        };
        Ok(self.store.run(|database| database.atomically(write)).await?)
    }

    /// Returns the name of the conversation's copy, and what the agent and the user are still to be told.
    async fn branch(&self, state: &ThreadState, Kept { bookmark, .. }: &Kept) -> RpcResult<(Option<String>, Extras)> {
        require(state.runtime, Ability::Branching)?;
        let copy =
            self.backends.open(state.runtime, state.session.clone()).branch(bookmark.checkpoints.clone()).await?;
        let notice = (copy.is_none() && !bookmark.checkpoints.is_empty())
            .then(|| (bookmark.usage.clone().map(|(turn, _)| turn), FORGOTTEN.into()));
        Ok((copy, Extras { context: bookmark.context.clone(), notices: Vec::from_iter(notice), ..Extras::default() }))
    }
}

impl Chat {
    pub async fn revert(&mut self, params: RevertParams, reply: Reply<RevertResponse>) -> RpcResult<Replied> {
        let [turns_backwards_cursor, items_backwards_cursor] =
            self.rewind(Cut::Before(params.before_turn_id), Database::newest_cursors).await?;
        let thread = self.refreshed().await?.describe(ThreadStatus::Idle);
        let replied = reply.send(&RevertResponse { thread, turns_backwards_cursor, items_backwards_cursor });
        self.subscribers.notify(&Notification::Reverted { thread_id: &self.record.id });
        self.prepare().await;
        Ok(replied)
    }

    /// The older form of a revert.
    pub async fn roll_back(&mut self, params: RollbackParams, reply: Reply<ThreadResponse>) -> RpcResult<Replied> {
        let turns = self.rewind(Cut::Back(params.num_turns.get()), Database::all_turns).await?;
        let thread = Thread { turns, ..self.refreshed().await?.describe(ThreadStatus::Idle) };
        Ok(reply.send(&ThreadResponse { thread }))
    }

    /// Drops the turns after a cut, and then reads what the reply needs.
    async fn rewind<T: Send + 'static>(
        &mut self,
        cut: Cut,
        read: fn(&Database, ThreadKey) -> anyhow::Result<T>,
    ) -> RpcResult<T> {
        self.require_idle("revert")?;
        require(self.record.state.runtime, Ability::Branching)?;
        let key = self.record.key.ok_or_else(|| RpcError::no_rollout(&self.record.id))?;
        let kept = self.hub.store.change(move |database| database.cut(key, cut)).await?;
        self.stop_backend().await;
        let old_session = self.record.state.session.clone();
        let (session, untold) = self.hub.branch(&self.record.state, &kept).await?;

        let (mut record, mut extras) = (self.record.clone(), self.extras.clone());
        (record.state.session, record.state.usage) = (session.clone(), kept.bookmark.usage.clone());
        (extras.context, extras.notices) = (untold.context, untold.notices);
        if kept.is_empty {
            record.state.preview.clear();
        }
        let write = move |database: &mut Database| {
            database.drop_rest(&kept)?;
            database.save_thread(&record)?;
            database.save_extras(key, &extras)?;
            Ok((record, extras, read(database, key)?))
        };
        let answer;
        (self.record, self.extras, answer) = self.hub.store.run(|database| database.atomically(write)).await?;
        self.backend = self.hub.backends.open(self.record.state.runtime, session);
        old_session.inspect(|session| self.hub.backends.forget(self.record.state.runtime, session));
        self.set_status(ThreadStatus::Idle);
        self.subscribers.members().iter().for_each(|client| self.repeat_notices(client));
        Ok(answer)
    }
}
