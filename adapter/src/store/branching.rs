//! Cutting a thread's history at a turn, to copy what is before the cut or to drop what is after.

use anyhow::Result;
use rusqlite::{OptionalExtension, params};
use serde::{Deserialize, Serialize};

use super::{Database, ThreadKey, from_json};
use crate::protocol::{RpcError, RpcResult, TokenUsage};

/// Where a conversation stood at the end of a turn. A stored format.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Bookmark {
    /// The turn's last few, since the backend may not have kept the very last.
    pub checkpoints: Vec<String>,
    pub usage: Option<(String, TokenUsage)>,
    /// What the agent was still to be told.
    pub context: Vec<String>,
}

pub enum Cut {
    Nowhere,
    After(String),
    Before(String),
    /// Before this many of the newest turns.
    Back(u32),
}

/// The history before a cut.
pub struct Kept {
    thread: ThreadKey,
    /// No kept turn has a greater key.
    last_key: i64,
    /// That of the last kept turn, with the checkpoints of all.
    pub bookmark: Bookmark,
    pub is_empty: bool,
}

impl Database {
    pub fn cut(&self, thread: ThreadKey, cut: Cut) -> RpcResult<Kept> {
        let key_of = |turn: &str| {
            self.turn_key(thread, turn)?.ok_or_else(|| RpcError::invalid(format!("turn not found: {turn}")))
        };
        let last_key = match cut {
            Cut::Nowhere => self.key_from_end(thread, 0)?,
            Cut::Back(count) => self.key_from_end(thread, count)?,
            Cut::Before(turn) => key_of(&turn)? - 1,
            Cut::After(turn) if self.is_running(key_of(&turn)?)? => {
                return Err(RpcError::invalid(format!("lastTurnId '{turn}' identifies an in-progress turn")));
            }
            Cut::After(turn) => key_of(&turn)?,
        };
        let mut bookmarks = self.bookmarks(thread, last_key)?;
        let checkpoints = bookmarks.iter().flat_map(|bookmark| bookmark.checkpoints.clone()).collect();
        let is_empty = bookmarks.is_empty();
        Ok(Kept {
            thread,
            last_key,
            is_empty,
            bookmark: Bookmark { checkpoints, ..bookmarks.pop().unwrap_or_default() },
        })
    }

    /// Gives a new thread the kept turns, under their ids, and their thread's attachments.
    pub fn copy_kept(&mut self, kept: &Kept, to: ThreadKey) -> Result<()> {
        let values = params![kept.thread, to, kept.last_key];
        self.sql.execute(
            "INSERT INTO turns (thread, id, head, bookmark)
             SELECT ?2, id, head, bookmark FROM turns WHERE thread = ?1 AND key <= ?3 ORDER BY key",
            values,
        )?;
        self.sql.execute(
            "INSERT INTO items (thread, turn, id, kind, started_ms, completed_ms, body)
             SELECT ?2, copy.key, items.id, kind, started_ms, completed_ms, body
             FROM items JOIN turns ON turns.key = turn JOIN turns AS copy ON copy.thread = ?2 AND copy.id = turns.id
             WHERE items.thread = ?1 AND turn <= ?3 ORDER BY items.key",
            values,
        )?;
        self.sql.execute(
            "INSERT INTO attachments (thread, id, type, identity, created_at, payload)
             SELECT ?2, id, type, identity, created_at, payload FROM attachments WHERE thread = ?1 ORDER BY key",
            [kept.thread, to],
        )?;
        self.interrupt_abandoned_turns(to)
    }

    pub fn drop_rest(&self, kept: &Kept) -> Result<()> {
        self.sql.execute("DELETE FROM turns WHERE thread = ? AND key > ?", [kept.thread, kept.last_key])?;
        let unread_is_gone = "SELECT 1 FROM threads WHERE key = ?1 AND read_state ->> '$.firstUnread.type' = 'turn'
            AND read_state ->> '$.firstUnread.turnId' NOT IN (SELECT id FROM turns WHERE thread = ?1)";
        if self.sql.prepare(unread_is_gone)?.exists([kept.thread])? {
            self.set_first_unread(kept.thread, None)?;
        }
        Ok(())
    }

    fn key_from_end(&self, thread: ThreadKey, skipped: u32) -> Result<i64> {
        let select = "SELECT key FROM turns WHERE thread = ? ORDER BY key DESC LIMIT 1 OFFSET ?";
        Ok(self.sql.query_row(select, params![thread, skipped], |row| row.get(0)).optional()?.unwrap_or(0))
    }

    fn is_running(&self, turn: i64) -> Result<bool> {
        Ok(self.sql.query_row("SELECT running FROM turns WHERE key = ?", [turn], |row| row.get(0))?)
    }

    fn bookmarks(&self, thread: ThreadKey, last_key: i64) -> Result<Vec<Bookmark>> {
        let select = "SELECT coalesce(bookmark, '{}') FROM turns WHERE thread = ? AND key <= ? ORDER BY key";
        self.sql.prepare(select)?.query_and_then([thread, last_key], |row| from_json(row, 0))?.collect()
    }
}
