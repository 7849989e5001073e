//! A turn's items: those still open, and those not yet saved.

use serde_json::value::RawValue;

use crate::client::{Audience, Client};
use crate::protocol::{InTurn, Item, ItemBody, Notification, QUIET_MARK, TurnHead, UserInput, now_ms};
use crate::store::{Bookmark, ItemKind, ItemRow, TurnChange};

#[derive(Default)]
pub struct Items {
    open: Vec<OpenItem>,
    /// In the order in which they started, which the store keeps.
    unsaved: Vec<ItemRow>,
    /// Stored items that are to be deleted.
    dropped: Vec<String>,
    /// What the user typed.
    pub asked: Vec<String>,
    pub answer: Option<FinalAnswer>,
    /// Whether the agent has done more than talk.
    pub has_work: bool,
}

struct OpenItem {
    item: Item,
    started_ms: i64,
    grown_since_save: bool,
    is_background: bool,
}

/// The last message that is no commentary.
pub struct FinalAnswer(Item);

impl FinalAnswer {
    pub fn shown_to(&self, client: &Client, is_quiet: bool) -> Box<RawValue> {
        let mut item = self.0.clone();
        if let ItemBody::AgentMessage { text, .. } = &mut item.body
            && is_quiet
            && client.is_desktop_app()
            && !text.trim().is_empty()
        {
            *text += &format!("\n\n{QUIET_MARK}");
        }
        ItemRow::new(&item, 0, None).body
    }
}

impl Items {
    pub fn start(&mut self, item: Item) -> ItemRow {
        match &item.body {
            ItemBody::UserMessage { content, .. } => self.asked.push(UserInput::typed(content)),
            ItemBody::AgentMessage { .. } | ItemBody::Reasoning { .. } | ItemBody::ContextCompaction {} => {}
            ItemBody::Whole(fields) if fields.get("type").is_some_and(|kind| kind == "reasoning") => {}
            _ => self.has_work = true,
        }
        let row = ItemRow::new(&item, now_ms(), None);
        self.open.push(OpenItem { item, started_ms: row.started_ms, grown_since_save: false, is_background: false });
        self.unsaved.push(row.clone());
        row
    }

    /// Opens and closes an item, and returns both rows to announce.
    pub fn add(&mut self, item: Item) -> Vec<ItemRow> {
        std::iter::once(self.start(item.clone())).chain(self.complete(item)).collect()
    }

    /// Stores a message that clients are not shown yet, so that a crash cannot lose it.
    pub fn store_unseen(&mut self, item: &Item) {
        self.unsaved.push(ItemRow::new(item, now_ms(), Some(now_ms())));
    }

    pub fn drop_stored(&mut self, id: &str) {
        self.unsaved.retain(|row| row.id != id);
        self.dropped.push(id.into());
    }

    /// Adds streamed text to an item, and tells the subscribers.
    pub fn grow(&mut self, at: InTurn, item_id: &str, delta: &str, subscribers: &Audience) {
        let Some(open) = self.find(item_id) else { return };
        let (text, notification) = match &mut open.item.body {
            ItemBody::AgentMessage { text, .. } => (text, Notification::MessageDelta { at, item_id, delta }),
            ItemBody::Plan { text } => (text, Notification::PlanDelta { at, item_id, delta }),
            ItemBody::Reasoning { summary, .. } => {
                if summary.is_empty() {
                    summary.push(String::new());
                    subscribers.notify(&Notification::SummaryPartAdded { at, item_id, summary_index: 0 });
                }
                (&mut summary[0], Notification::SummaryDelta { at, item_id, delta, summary_index: 0 })
            }
            // Its whole output comes with its end.
            ItemBody::CommandExecution(_) => {
                return subscribers.notify(&Notification::OutputDelta { at, item_id, delta });
            }
            _ => return,
        };
        text.push_str(delta);
        open.grown_since_save = true;
        subscribers.notify(&notification);
    }

    /// Shows a file change as it now stands.
    pub fn replace(&mut self, at: InTurn, item: Item, subscribers: &Audience) {
        let Some(open) = self.find(&item.id) else { return };
        if let ItemBody::FileChange { changes, .. } = &item.body {
            subscribers.notify(&Notification::PatchUpdated { at, item_id: &item.id, changes });
        }
        (open.item, open.grown_since_save) = (item, true);
    }

    /// Lets a command outlive its turn.
    pub fn let_go(&mut self, id: &str) {
        if let Some(open) = self.find(id) {
            open.is_background = true;
        }
    }

    /// Returns `None` if the item is not open, as when the user has declined it already.
    pub fn complete(&mut self, mut item: Item) -> Option<ItemRow> {
        let (started_ms, completed_ms) = (self.close(&item.id)?.started_ms, now_ms());
        item.set_duration(completed_ms - started_ms);
        let row = ItemRow::new(&item, started_ms, Some(completed_ms));
        if row.kind == ItemKind::Agent {
            self.answer = Some(FinalAnswer(item));
        }
        self.unsaved.push(row.clone());
        Some(row)
    }

    /// Forgets an open item. A completed item replaces what was streamed, so the empty one that
    /// this returns wipes it from the screen.
    pub fn void(&mut self, id: &str) -> Option<ItemRow> {
        let OpenItem { item, started_ms, .. } = self.close(id)?;
        self.drop_stored(id);
        let emptied = match item.body {
            ItemBody::AgentMessage { .. } => Item::agent_message(item.id, String::new(), None),
            _ => Item::reasoning(item.id, String::new()),
        };
        Some(ItemRow::new(&emptied, started_ms, Some(now_ms())))
    }

    pub fn open(&self) -> impl Iterator<Item = &Item> {
        self.open.iter().map(|open| &open.item)
    }

    pub fn in_foreground(&self) -> impl Iterator<Item = String> {
        self.open.iter().filter(|open| !open.is_background).map(|open| open.item.id.clone())
    }

    pub fn in_background(&self) -> impl Iterator<Item = &Item> {
        self.open.iter().filter(|open| open.is_background).map(|open| &open.item)
    }

    pub fn answer_text(&self) -> Option<&str> {
        match &self.answer.as_ref()?.0.body {
            ItemBody::AgentMessage { text, .. } => Some(text),
            _ => None,
        }
    }

    pub fn unsaved(&self, head: &TurnHead, bookmark: Option<Bookmark>) -> TurnChange {
        let grown = self.open.iter().filter(|open| open.grown_since_save);
        let items =
            self.unsaved.iter().cloned().chain(grown.map(|open| ItemRow::new(&open.item, open.started_ms, None)));
        TurnChange { head: head.clone(), bookmark, dropped: self.dropped.clone(), items: items.collect() }
    }

    pub fn mark_saved(&mut self) {
        self.unsaved.clear();
        self.dropped.clear();
        self.open.iter_mut().for_each(|open| open.grown_since_save = false);
    }

    fn find(&mut self, id: &str) -> Option<&mut OpenItem> {
        self.open.iter_mut().find(|open| open.item.id == id)
    }

    fn close(&mut self, id: &str) -> Option<OpenItem> {
        let index = self.open.iter().position(|open| open.item.id == id)?;
        Some(self.open.remove(index))
    }
}

/// Says that an item started or completed, whichever its row says.
pub fn announce<'a>(row: &'a ItemRow, at: InTurn<'a>) -> Notification<'a> {
    match row.completed_ms {
        None => Notification::ItemStarted { at, item: &row.body, started_at_ms: row.started_ms },
        Some(completed_at_ms) => Notification::ItemCompleted { at, item: &row.body, completed_at_ms },
    }
}
