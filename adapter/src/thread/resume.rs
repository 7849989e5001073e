//! Joining a thread. It runs on the thread's task, so no event falls between the history that
//! a client is given and the stream that it then gets.

use std::sync::Arc;

use futures_util::future::{BoxFuture, FutureExt};

use super::Chat;
use crate::client::{Client, Replied, Reply};
use crate::protocol::*;
use crate::store::Window;

impl Chat {
    pub async fn resume(
        &mut self,
        client: Arc<Client>,
        params: ThreadResumeParams,
        reply: Reply<ThreadResumeResponse>,
    ) -> RpcResult<Replied> {
        let key = self.record.key.ok_or_else(|| RpcError::no_rollout(&self.record.id))?;
        let first_page = match params.initial_turns_page {
            Some(query) => Some((Window::new(&query.page, Direction::Desc)?, query.items_view.unwrap_or_default())),
            None => None,
        };
        // Someone who looks in on a running turn does not change its terms.
        let change = if self.turn.is_none() { params.change } else { SettingsChange::default() };
        let (settings, notices) = self.changed_settings(change)?;
        self.adopt_settings(settings, vec![]);
        self.refreshed().await?;
        let with_turns = !params.exclude_turns;
        let read = move |database: &mut crate::store::Database| {
            let turns = if with_turns { database.all_turns(key)? } else { vec![] };
            let page = first_page.map(|(window, view)| database.turns(key, window, view)).transpose()?;
            Ok((turns, page, database.newest_cursors(key)?))
        };
        let (turns, initial_turns_page, [turns_backwards_cursor, items_backwards_cursor]) =
            self.hub.store.run(read).await?;

        let mut opened = self.describe_opened(self.status.borrow().clone());
        opened.thread.turns = turns;
        let replied = reply.send(&ThreadResumeResponse {
            opened,
            collaboration_mode: self.record.state.settings.collaboration_mode(),
            initial_turns_page,
            turns_backwards_cursor,
            items_backwards_cursor,
        });
        self.usage_notification().inspect(|notification| client.notify(notification));
        self.announce_goal(None);
        self.subscribers.add(&client);
        notices.iter().for_each(|notice| self.warn(notice));
        self.repeat_notices(&client);
        self.catch_up(client).await;
        self.prepare().await;
        Ok(replied)
    }

    /// Subscribes a client to the thread and its subagents, and asks it what they wait to hear.
    fn catch_up(&mut self, client: Arc<Client>) -> BoxFuture<'_, ()> {
        self.subscribers.add(&client);
        self.requests.iter().for_each(|open| client.send(&open.sent));
        self.with_children(move |child| child.catch_up(client.clone())).boxed()
    }
}
