//! Messages that a backend has already put in the protocol's terms. Only their ids are changed, to the thread's own.

use serde_json::Value;

use super::Chat;
use super::requests::{Asker, Awaited};
use crate::backend::Verdict;
use crate::protocol::*;

impl Chat {
    pub(super) fn relay_notification(&self, mut relayed: Relayed) {
        if self.claim(&mut relayed.params) {
            self.subscribers.notify(&relayed);
        }
    }

    pub(super) async fn relay_request(&mut self, asker: Asker, method: String, mut params: Value) {
        self.reveal(&asker.item);
        if !self.claim(&mut params) {
            return self.decide(&asker.request, Verdict::Relayed(None));
        }
        let flag = if method.ends_with("/requestUserInput") {
            ActiveFlag::WaitingOnUserInput
        } else {
            ActiveFlag::WaitingOnApproval
        };
        self.ask(Ask::Relayed { method, params }, asker, Awaited::Relayed(flag)).await;
    }

    /// Returns false if the message is about a turn, and there is none for it.
    fn claim(&self, params: &mut Value) -> bool {
        params["threadId"] = self.record.id.as_str().into();
        if !params["turnId"].is_string() {
            return true;
        }
        let mut lingering = self.lingering.iter();
        let turn =
            lingering.find(|turn| turn.items.open().any(|item| params["itemId"] == item.id)).or(self.turn.as_ref());
        turn.map(|turn| params["turnId"] = turn.head.id.as_str().into()).is_some()
    }
}
