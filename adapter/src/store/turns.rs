//! The `turns` and `items` tables. Items are stored as the JSON that clients get.

use std::collections::HashMap;

use anyhow::Result;
use rusqlite::{OptionalExtension, Row, named_params, params};
use serde_json::value::RawValue;

use super::paging::{MAX_PAGE_BYTES, Select, cursor_after, cursor_from};
use super::{Bookmark, Database, ThreadKey, Window, json_or_null};
use crate::protocol::{Item, ItemBody, ItemEntry, ItemStatus, ItemsView, Page, Phase, Turn, TurnHead, TurnStatus};

const ENTRY_COLUMNS: &str = "body, (SELECT id FROM turns WHERE key = turn), started_ms, completed_ms";

#[derive(Clone)]
pub struct ItemRow {
    pub id: String,
    pub kind: ItemKind,
    pub started_ms: i64,
    pub completed_ms: Option<i64>,
    pub body: Box<RawValue>,
}

/// As much of an item's type as a turn's summary and a search need.
#[derive(Clone, Copy, PartialEq)]
pub enum ItemKind {
    User,
    /// An answer, as against commentary.
    Agent,
    Commentary,
    Other,
}

impl ItemKind {
    fn name(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Agent => "agent",
            Self::Commentary => "commentary",
            Self::Other => "other",
        }
    }

    pub(super) fn named(name: &str) -> Self {
        [Self::User, Self::Agent, Self::Commentary].into_iter().find(|kind| kind.name() == name).unwrap_or(Self::Other)
    }
}

impl ItemRow {
    pub fn new(item: &Item, started_ms: i64, completed_ms: Option<i64>) -> Self {
        let kind = match item.body {
            ItemBody::UserMessage { .. } => ItemKind::User,
            ItemBody::AgentMessage { phase: None | Some(Phase::FinalAnswer), .. } => ItemKind::Agent,
            ItemBody::AgentMessage { .. } => ItemKind::Commentary,
            _ => ItemKind::Other,
        };
        let body = serde_json::value::to_raw_value(item).expect("an item's paths and keys came from JSON");
        Self { id: item.id.clone(), kind, started_ms, completed_ms, body }
    }
}

pub struct StoredTurn {
    /// Later turns have greater keys.
    pub key: i64,
    pub head: TurnHead,
    pub items: Vec<Box<RawValue>>,
}

/// What is new in a turn since it was last saved.
pub struct TurnChange {
    pub head: TurnHead,
    /// `None` leaves it as it is.
    pub bookmark: Option<Bookmark>,
    /// The ids of items to delete, before `items` are written.
    pub dropped: Vec<String>,
    pub items: Vec<ItemRow>,
}

/// The turns that have not ended, or that have a command in the background.
const UNFINISHED: &str = "SELECT head, key FROM turns WHERE key IN (
    SELECT key FROM turns WHERE thread = ?1 AND running
    UNION ALL SELECT turn FROM items INDEXED BY open_items WHERE thread = ?1 AND completed_ms IS NULL)";

impl Database {
    pub fn save_turn(
        &self,
        thread: ThreadKey,
        TurnChange { head, bookmark, dropped, items }: &TurnChange,
    ) -> Result<()> {
        let values = params![thread, head.id, serde_json::to_string(head)?, json_or_null(bookmark)?];
        let turn: i64 = self
            .sql
            .prepare_cached(
                "INSERT INTO turns (thread, id, head, bookmark) VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
                 SET head = excluded.head, bookmark = coalesce(excluded.bookmark, bookmark) RETURNING key",
            )?
            .query_row(values, |row| row.get(0))?;
        for item in dropped {
            self.sql.execute("DELETE FROM items WHERE turn = ? AND id = ?", params![turn, item])?;
        }
        let mut save = self.sql.prepare_cached(
            "INSERT INTO items (thread, turn, id, kind, started_ms, completed_ms, body) VALUES (?, ?, ?, ?, ?, ?, ?)
             ON CONFLICT DO UPDATE
             SET kind = excluded.kind, completed_ms = excluded.completed_ms, body = excluded.body, indexed = FALSE",
        )?;
        for item in items {
            save.execute(params![
                thread,
                turn,
                item.id,
                item.kind.name(),
                item.started_ms,
                item.completed_ms,
                item.body.get()
            ])?;
        }
        Ok(())
    }

    /// Every turn with all of its items, oldest first.
    pub fn all_turns(&self, thread: ThreadKey) -> Result<Vec<Turn>> {
        let mut items = HashMap::<i64, Vec<_>>::new();
        let mut select = self.sql.prepare_cached("SELECT body, turn FROM items WHERE thread = ? ORDER BY key")?;
        let mut rows = select.query([thread])?;
        while let Some(row) = rows.next()? {
            items.entry(row.get(1)?).or_default().push(read_body(row)?);
        }
        let read = |row: &Row| {
            let (head, key) = read_head(row)?;
            Ok(Turn { head, items: items.remove(&key).unwrap_or_default(), items_view: ItemsView::Full })
        };
        let mut select = self.sql.prepare_cached("SELECT head, key FROM turns WHERE thread = ? ORDER BY key")?;
        select.query_and_then([thread], read)?.collect()
    }

    pub fn turns(&self, thread: ThreadKey, window: Window, view: ItemsView) -> Result<Page<Turn>> {
        let select = Select {
            columns: "head, key",
            table: "turns",
            filter: "thread = :thread",
            rank: "key",
            params: named_params! { ":thread": thread },
        };
        let heads = window.read(&self.sql, select, read_head)?;
        let (count, mut page, mut bytes) = (
            heads.data.len(),
            Page { data: vec![], next_cursor: heads.next_cursor, backwards_cursor: heads.backwards_cursor },
            0,
        );
        for (head, key) in heads.data {
            let items = self.items_in_view(key, view)?;
            bytes += items.iter().map(|item| item.get().len()).sum::<usize>();
            page.data.push(Turn { head, items, items_view: view });
            if bytes > MAX_PAGE_BYTES && page.data.len() < count {
                page.next_cursor = Some(cursor_after(key));
                break;
            }
        }
        Ok(page)
    }

    /// A thread's newest turn whose key is at most `key`, with all of its items.
    pub fn turn_up_to(&self, thread: ThreadKey, key: i64) -> Result<Option<StoredTurn>> {
        let select = "SELECT head, key FROM turns WHERE thread = ? AND key <= ? ORDER BY key DESC";
        let turn = self.sql.prepare_cached(select)?.query_and_then([thread, key], read_head)?.next().transpose()?;
        turn.map(|(head, key)| Ok(StoredTurn { key, head, items: self.items_in_view(key, ItemsView::Full)? }))
            .transpose()
    }

    /// The newest turn, with its first message and its last answer.
    pub fn last_turn(&self, thread: ThreadKey) -> Result<Option<(TurnHead, Vec<Item>)>> {
        let parse = |item: &_| Ok(serde_json::from_str(RawValue::get(item))?);
        let select = "SELECT head, key FROM turns WHERE thread = ? ORDER BY key DESC";
        let turn = self.sql.prepare_cached(select)?.query_and_then([thread], read_head)?.next().transpose()?;
        turn.map(|(head, key)| {
            Ok((
                head,
                self.items_in_view(key, ItemsView::Summary)?.iter().map(|item| parse(item)).collect::<Result<_>>()?,
            ))
        })
        .transpose()
    }

    pub fn turn_key(&self, thread: ThreadKey, turn: &str) -> Result<Option<i64>> {
        let select = "SELECT key FROM turns WHERE thread = ? AND id = ?";
        Ok(self.sql.query_row(select, params![thread, turn], |row| row.get(0)).optional()?)
    }

    fn items_in_view(&self, turn: i64, view: ItemsView) -> Result<Vec<Box<RawValue>>> {
        let select = match view {
            ItemsView::NotLoaded => return Ok(vec![]),
            ItemsView::Full => "SELECT body FROM items WHERE turn = ?1 ORDER BY key",
            ItemsView::Summary => {
                "SELECT body FROM items WHERE key IN (
                    (SELECT min(key) FROM items WHERE turn = ?1 AND kind = 'user'),
                    (SELECT max(key) FROM items WHERE turn = ?1 AND kind = 'agent')
                 ) ORDER BY key"
            }
        };
        self.sql.prepare_cached(select)?.query_and_then([turn], read_body)?.collect()
    }

    pub fn items(&self, thread: ThreadKey, turn: Option<&str>, window: Window) -> Result<Page<ItemEntry>> {
        let select = Select {
            columns: ENTRY_COLUMNS,
            table: "items",
            filter: match turn {
                Some(_) => "turn = (SELECT key FROM turns WHERE thread = :thread AND id = :turn)",
                None => "thread = :thread AND :turn IS NULL",
            },
            rank: "key",
            params: named_params! { ":thread": thread, ":turn": turn },
        };
        window.read(&self.sql, select, read_entry)
    }

    /// Those of a turn's items that have these ids, oldest first.
    pub fn items_by_id(&self, thread: ThreadKey, turn: &str, ids: &[String]) -> Result<Vec<ItemEntry>> {
        let mut select = self.sql.prepare_cached(&format!(
            "SELECT {ENTRY_COLUMNS} FROM items WHERE turn = ? AND id IN (SELECT value FROM json_each(?)) ORDER BY key"
        ))?;
        select.query_and_then(params![self.turn_key(thread, turn)?, serde_json::to_string(ids)?], read_entry)?.collect()
    }

    pub fn item_key(&self, thread: ThreadKey, turn: &str, item: &str) -> Result<Option<i64>> {
        let select =
            "SELECT key FROM items WHERE id = ? AND turn = (SELECT key FROM turns WHERE thread = ? AND id = ?)";
        Ok(self.sql.query_row(select, params![item, thread, turn], |row| row.get(0)).optional()?)
    }

    /// Cursors that start at the newest turn and at the newest item.
    pub fn newest_cursors(&self, thread: ThreadKey) -> Result<[Option<String>; 2]> {
        let select =
            "SELECT (SELECT max(key) FROM turns WHERE thread = ?1), (SELECT max(key) FROM items WHERE thread = ?1)";
        let keys: [Option<i64>; 2] = self.sql.query_row(select, [thread], |row| Ok([row.get(0)?, row.get(1)?]))?;
        Ok(keys.map(|key| key.map(cursor_from)))
    }

    pub(super) fn has_unfinished_turn(&self, thread: ThreadKey) -> Result<bool> {
        Ok(self.sql.prepare_cached(UNFINISHED)?.exists([thread])?)
    }

    /// The caller holds the thread's claim, so whoever ran these turns is gone.
    pub(super) fn interrupt_abandoned_turns(&mut self, thread: ThreadKey) -> Result<()> {
        let mut select = self.sql.prepare_cached(UNFINISHED)?;
        let abandoned: Vec<_> = select.query_and_then([thread], read_head)?.collect::<Result<_>>()?;
        drop(select);
        for (mut head, turn) in abandoned {
            let fail = |row: &Row| {
                let mut item: Item = serde_json::from_str(read_body(row)?.get())?;
                item.set_status(ItemStatus::Failed);
                let started_ms = row.get(1)?;
                Ok(ItemRow::new(&item, started_ms, Some(started_ms)))
            };
            let open = "SELECT body, started_ms FROM items WHERE turn = ? AND completed_ms IS NULL";
            let items: Vec<_> = self.sql.prepare(open)?.query_and_then([turn], fail)?.collect::<Result<_>>()?;
            if head.status == TurnStatus::InProgress {
                head.status = TurnStatus::Interrupted;
            }
            self.save_turn(thread, &TurnChange { head, bookmark: None, dropped: vec![], items })?;
        }
        Ok(())
    }
}

fn read_head(row: &Row) -> Result<(TurnHead, i64)> {
    Ok((serde_json::from_str(row.get_ref(0)?.as_str()?)?, row.get(1)?))
}

fn read_body(row: &Row) -> Result<Box<RawValue>> {
    Ok(RawValue::from_string(row.get(0)?)?)
}

fn read_entry(row: &Row) -> Result<ItemEntry> {
    Ok(ItemEntry {
        item: read_body(row)?,
        turn_id: row.get(1)?,
        started_at_ms: row.get(2)?,
        completed_at_ms: row.get(3)?,
    })
}
