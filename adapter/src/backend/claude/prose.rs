//! Claude's text and thinking as items.

use crate::backend::Event;
use crate::protocol::{Item, Phase, new_id};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Text,
    Thinking,
}

#[derive(Default)]
pub struct Prose {
    /// The block that is still arriving.
    streaming: Option<(String, Kind)>,
    /// A whole text, whose phase shows only in what follows it.
    unsettled: Option<(String, String)>,
}

impl Prose {
    pub fn delta(&mut self, kind: Kind, text: String, events: &mut impl Extend<Event>) {
        if text.is_empty() {
            return;
        }
        let item = match &self.streaming {
            Some((id, open)) if *open == kind => id.clone(),
            _ => self.open(kind, events),
        };
        events.extend([Event::Delta { item, text }]);
    }

    /// Takes a finished block, which comes without deltas when Claude Code retries unstreamed.
    pub fn block(&mut self, kind: Kind, text: String, events: &mut impl Extend<Event>) {
        if self.streaming.as_ref().is_none_or(|(_, open)| *open != kind) {
            self.delta(kind, text.clone(), events);
        }
        match self.streaming.take_if(|(_, open)| *open == kind) {
            Some((id, Kind::Text)) => self.unsettled = Some((id, text)),
            Some((id, Kind::Thinking)) => events.extend([Event::ItemCompleted(Item::reasoning(id, text))]),
            None => {}
        }
    }

    pub fn has_unsettled(&self) -> bool {
        self.unsettled.is_some()
    }

    pub fn settle(&mut self, phase: Phase, events: &mut impl Extend<Event>) {
        let settled = self.unsettled.take().map(|(id, text)| Item::agent_message(id, text, Some(phase)));
        events.extend(settled.map(Event::ItemCompleted));
    }

    /// Drops a block that its reply never finished.
    pub fn void_unfinished(&mut self, events: &mut impl Extend<Event>) {
        events.extend(self.streaming.take().map(|(id, _)| Event::ItemVoided(id)));
    }

    fn open(&mut self, kind: Kind, events: &mut impl Extend<Event>) -> String {
        self.settle(Phase::Commentary, events);
        let id = new_id();
        events.extend([Event::ItemStarted(match kind {
            Kind::Text => Item::agent_message(id.clone(), String::new(), None),
            Kind::Thinking => Item::reasoning(id.clone(), String::new()),
        })]);
        self.streaming = Some((id.clone(), kind));
        id
    }
}
