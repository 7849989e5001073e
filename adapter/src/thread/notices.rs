//! What the user should know beside the conversation.

use super::Chat;
use crate::client::Client;
use crate::protocol::*;

/// From one of the user's messages to the next.
const MAX_NOTICES: usize = 5;

impl Chat {
    /// For what is found out anew each time that the chat is opened.
    pub(super) fn warn(&self, message: &str) {
        let notice = (self.in_turn().map(|at| at.turn_id.into()), message.into());
        self.subscribers.members().iter().for_each(|client| self.show_notice(client, &notice));
    }

    /// For what happened in a turn. It is told again when the chat is reopened.
    pub(super) fn notice(&mut self, message: String) {
        let notices = &self.extras.notices;
        if notices.len() >= MAX_NOTICES || notices.iter().any(|(_, told)| *told == message) {
            return;
        }
        let last_turn = self.record.state.usage.as_ref().map(|(turn, _)| turn.as_str());
        let notice = (self.in_turn().map(|at| at.turn_id).or(last_turn).map(String::from), message);
        self.subscribers.members().iter().for_each(|client| self.show_notice(client, &notice));
        self.extras.notices.push(notice);
        self.extras_changed = true;
        self.save_soon();
    }

    pub(super) fn repeat_notices(&self, client: &Client) {
        self.extras.notices.iter().for_each(|notice| self.show_notice(client, notice));
    }

    pub(super) fn forget_notices(&mut self) {
        self.extras_changed |= !std::mem::take(&mut self.extras.notices).is_empty();
    }

    fn show_notice(&self, client: &Client, (turn, message): &(Option<String>, String)) {
        let thread_id = &self.record.id;
        client.notify(&Notification::Warning { thread_id, message });
        // The App draws no warnings, but it draws a row for an error that will be retried.
        if let Some(turn_id) = turn.as_ref().filter(|_| self.hub.settings.notice_rows && client.is_desktop_app()) {
            client.notify(&Notification::Error {
                at: InTurn { thread_id, turn_id },
                error: &TurnError::other(message),
                will_retry: true,
            });
        }
    }
}
