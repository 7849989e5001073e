//! Turns whole texts, which may shrink or change, into messages that only grow.

use super::dialect::{Bridge, Entry};
use crate::backend::Event;
use crate::backend::text_only::Turn;
use crate::protocol::Phase;

/// A rewrite takes a message back and shows it anew. After this many, only its last form is shown.
const MAX_REWRITES: usize = 8;

pub struct Answer<'a> {
    turn: &'a Turn,
    bridge: Bridge,
    /// How many replies are shown in full.
    closed: usize,
    /// The id of the open message, and what is shown of it.
    open: Option<(String, String)>,
    rewrites: usize,
}

impl<'a> Answer<'a> {
    pub fn new(turn: &'a Turn, bridge: Bridge) -> Self {
        Self { turn, bridge, closed: 0, open: None, rewrites: 0 }
    }

    /// Leaves the last reply open.
    pub async fn show(&mut self, replies: &[Entry]) {
        let Some((last, earlier)) = replies.split_last().filter(|_| replies.len() > self.closed) else { return };
        self.finish(earlier, Phase::Commentary).await;
        let settled = match self.bridge {
            Bridge::AgentHttp => &last.content,
            // The screen's last line is a spinner, or half written.
            Bridge::Agentapi => last.content.trim_end().rsplit_once('\n').map_or("", |(lines, _)| lines),
        };
        let is_shown = self.open.as_ref().is_some_and(|(_, shown)| shown.starts_with(settled));
        if !is_shown && self.rewrites < MAX_REWRITES {
            self.grow_to(settled).await;
        }
    }

    /// `phase` is the last reply's.
    pub async fn finish(&mut self, replies: &[Entry], phase: Phase) {
        while let Some(reply) = replies.get(self.closed) {
            self.grow_to(&reply.content).await;
            self.closed += 1;
            if let Some((id, text)) = self.open.take() {
                let phase = if self.closed == replies.len() { phase } else { Phase::Commentary };
                self.turn.close_message(id, text, phase).await;
            }
        }
    }

    async fn grow_to(&mut self, text: &str) {
        let text = text.trim_end();
        if let Some((id, _)) = self.open.take_if(|(_, shown)| !text.starts_with(shown.as_str())) {
            self.rewrites += 1;
            self.turn.emit(Event::ItemVoided(id)).await;
        }
        if self.open.is_none() && !text.is_empty() {
            self.open = Some((self.turn.open_message().await, String::new()));
        }
        if let Some((id, shown)) = self.open.as_mut().filter(|(_, shown)| shown.len() < text.len()) {
            self.turn.emit(Event::Delta { item: id.clone(), text: text[shown.len()..].into() }).await;
            *shown = text.into();
        }
    }
}
