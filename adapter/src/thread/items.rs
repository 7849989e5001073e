//! A running turn's items: those still open, and those not yet saved.

use serde_json::value::RawValue;

use crate::client::Audience;
use crate::protocol::{InTurn, Item, ItemBody, Notification, now_ms};
use crate::store::{ItemKind, ItemRow};

#[derive(Default)]
pub struct Items {
    open: Vec<OpenItem>,
    /// In the order in which they started, which the store keeps.
    unsaved: Vec<ItemRow>,
    /// Goes out with `turn/completed`.
    pub last_message: Option<Box<RawValue>>,
}

struct OpenItem {
    item: Item,
    started_ms: i64,
    grown_since_save: bool,
}

impl Items {
    pub fn start(&mut self, item: Item) -> ItemRow {
        let row = ItemRow::new(&item, now_ms(), None);
        self.open.push(OpenItem { item, started_ms: row.started_ms, grown_since_save: false });
        self.unsaved.push(row.clone());
        row
    }

    /// Adds streamed text to an item, and tells the subscribers.
    pub fn grow(&mut self, at: InTurn, item_id: &str, delta: &str, subscribers: &Audience) {
        let Some(open) = self.open.iter_mut().find(|open| open.item.id == item_id) else { return };
        open.grown_since_save = true;
        match &mut open.item.body {
            ItemBody::AgentMessage { text, .. } => {
                text.push_str(delta);
                subscribers.notify(&Notification::MessageDelta { at, item_id, delta });
            }
            ItemBody::Reasoning { summary, .. } => {
                if summary.is_empty() {
                    summary.push(String::new());
                    subscribers.notify(&Notification::SummaryPartAdded { at, item_id, summary_index: 0 });
                }
                summary[0].push_str(delta);
                subscribers.notify(&Notification::SummaryDelta { at, item_id, delta, summary_index: 0 });
            }
            _ => {}
        }
    }

    /// Returns `None` if the item is not open, as when the user has declined it already.
    pub fn complete(&mut self, mut item: Item) -> Option<ItemRow> {
        let (started_ms, completed_ms) = (self.close(&item.id)?.started_ms, now_ms());
        item.set_duration(completed_ms - started_ms);
        let row = ItemRow::new(&item, started_ms, Some(completed_ms));
        if row.kind == ItemKind::Agent {
            self.last_message = Some(row.body.clone());
        }
        self.unsaved.push(row.clone());
        Some(row)
    }

    /// Forgets an open item, and returns it without its text.
    pub fn void(&mut self, id: &str) -> Option<ItemRow> {
        let OpenItem { item, started_ms, .. } = self.close(id)?;
        self.unsaved.retain(|row| row.id != id);
        let emptied = match item.body {
            ItemBody::Reasoning { .. } => Item::reasoning(item.id, String::new()),
            _ => Item::agent_message(item.id, String::new(), None),
        };
        Some(ItemRow::new(&emptied, started_ms, Some(now_ms())))
    }

    pub fn open(&self) -> impl Iterator<Item = &Item> {
        self.open.iter().map(|open| &open.item)
    }

    pub fn unsaved(&self) -> Vec<ItemRow> {
        let grown = self.open.iter().filter(|open| open.grown_since_save);
        self.unsaved.iter().cloned().chain(grown.map(|open| ItemRow::new(&open.item, open.started_ms, None))).collect()
    }

    pub fn mark_saved(&mut self) {
        self.unsaved.clear();
        self.open.iter_mut().for_each(|open| open.grown_since_save = false);
    }

    fn close(&mut self, id: &str) -> Option<OpenItem> {
        let index = self.open.iter().position(|open| open.item.id == id)?;
        Some(self.open.remove(index))
    }
}

/// Tells subscribers that an item started or completed, whichever its row says.
pub fn announce(row: &ItemRow, at: InTurn, subscribers: &Audience) {
    subscribers.notify(&match row.completed_ms {
        None => Notification::ItemStarted { at, item: &row.body, started_at_ms: row.started_ms },
        Some(completed_at_ms) => Notification::ItemCompleted { at, item: &row.body, completed_at_ms },
    });
}
