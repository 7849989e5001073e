//! Picks the reply for each call of the model.

use super::Received;
use crate::scenario::{Part, Reply};

#[derive(Default)]
pub struct Script {
    replies: Vec<Reply>,
    pub received: Vec<Received>,
    /// Claude Code tries a refused request again without its options, so a 400 lasts for its turn.
    pub is_refusing: bool,
    addressees: Vec<String>,
    unscripted_calls: usize,
}

impl Script {
    pub fn extend(&mut self, replies: Vec<Reply>) {
        self.addressees.extend(replies.iter().filter_map(Reply::addressee).map(String::from));
        self.replies.extend(replies);
    }

    /// Returns the reply with the call's number. Calls that may race are kept apart: a subagent's by
    /// its prompt, and a client's title call by its schema.
    pub fn take(&mut self, received: Received) -> Option<(Reply, usize)> {
        if self.is_refusing {
            return Some((Reply(vec![Part::Fail { fail: 400, retry_after: None }]), 0));
        }
        let addressee = self.addressees.iter().map(String::as_str).find(|text| received.opening.contains(text));
        let mut own = self.replies.iter().enumerate().filter(|(_, reply)| reply.addressee() == addressee);
        let fits = own.clone().find(|(_, reply)| reply.is_structured() == received.wants_json);
        let index = fits.or(own.next().filter(|_| received.wants_json)).map(|(index, _)| index);
        let reply = index.map(|index| self.replies.remove(index));
        self.is_refusing = reply.as_ref().is_none_or(|reply| reply.failure() == Some(400));
        self.unscripted_calls += usize::from(reply.is_none());
        self.received.push(received);
        Some((reply?, self.received.len()))
    }

    pub fn mismatch(&self) -> Option<String> {
        match (self.unscripted_calls, self.replies.len()) {
            (0, 0) => None,
            (0, left) => Some(format!("the model was never asked for its last {left} reply(s)")),
            (calls, _) => Some(format!("the model was called {calls} more time(s) than its script has replies")),
        }
    }
}
