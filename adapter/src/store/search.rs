//! Finding text in messages. A trigram index narrows the threads down, and their messages decide.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use rusqlite::{Connection, OptionalExtension, Row, params};

use super::paging::cursor_from;
use super::threads::read_record;
use super::{Database, ItemKind, ThreadFilter, ThreadKey, ThreadRecord, Window, from_json};
use crate::protocol::{Item, ItemBody, Page, UserInput};

/// How much text is indexed before other work gets the database back.
const BATCH_BYTES: usize = 16 << 10;
/// A longer message is read at each search, since indexing it would hold up running turns.
const MAX_INDEXED_BYTES: i64 = 256 << 10;
/// The index cannot look for less, and looking for more would only slow it down.
const PHRASE_CHARS: std::ops::RangeInclusive<usize> = 3..=32;

/// What the user or the model said.
pub struct Message {
    pub key: i64,
    pub id: String,
    pub kind: ItemKind,
    pub text: String,
    pub turn_id: String,
    turn: i64,
}

impl Message {
    pub fn turn_cursor(&self) -> String {
        cursor_from(self.turn)
    }
}

/// Takes case away and keeps the number of characters, so that a match has the same place in the original.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    text.chars().map(|c| if c == 'ς' { 'σ' } else { c.to_lowercase().next().unwrap_or(c) }).collect()
}

/// SQLite takes a NUL for the end of a query.
fn indexed_form(text: &str) -> String {
    fold(text).replace('\0', " ")
}

fn read_text(row: &Row, column: usize) -> Result<String> {
    Ok(match from_json::<Item>(row, column)?.body {
        ItemBody::AgentMessage { text, .. } => text,
        ItemBody::UserMessage { content, .. } => {
            let text = |part| if let UserInput::Text { text, .. } = part { Some(text) } else { None };
            content.into_iter().filter_map(text).collect()
        }
        _ => String::new(),
    })
}

impl Database {
    /// Indexes a batch of finished messages. Returns whether more may be waiting.
    pub fn index_messages(&mut self) -> Result<bool> {
        self.atomically(|Self { sql, .. }| {
            let mut next = sql.prepare_cached(
                "SELECT key, body FROM items INDEXED BY unindexed_messages
                 WHERE kind != 'other' AND NOT indexed AND completed_ms NOTNULL AND octet_length(body) <= ?",
            )?;
            let mut add = sql.prepare_cached("INSERT OR REPLACE INTO message_index (rowid, text) VALUES (?, ?)")?;
            let mut mark = sql.prepare_cached("UPDATE items SET indexed = TRUE WHERE key = ?")?;
            let mut bytes = 0;
            while bytes < BATCH_BYTES {
                let read = |row: &Row| Ok((row.get::<_, i64>(0)?, read_text(row, 1)));
                let Some((key, text)) = next.query_row([MAX_INDEXED_BYTES], read).optional()? else { return Ok(false) };
                let text = indexed_form(&text?);
                add.execute(params![key, text])?;
                mark.execute([key])?;
                bytes += text.len();
            }
            Ok(true)
        })
    }
}

/// A connection that only reads.
pub struct Reader(Connection);

impl Reader {
    pub(super) fn open(path: &Path, lock_timeout: Duration) -> Result<Self> {
        let sql = Connection::open(path)?;
        sql.busy_timeout(lock_timeout)?;
        sql.execute_batch("PRAGMA query_only = ON; PRAGMA cache_size = -16384")?;
        Ok(Self(sql))
    }

    /// Pages through the threads that may hold `term`, and keeps those of which `examine` makes something.
    pub fn threads_saying<T>(
        &self,
        term: &str,
        filter: &ThreadFilter,
        window: Window,
        examine: impl Fn(ThreadKey) -> Result<Option<T>>,
        found: impl Fn(&ThreadRecord, &T),
    ) -> Result<Page<(ThreadRecord, T)>> {
        let start: String = indexed_form(term).chars().take(*PHRASE_CHARS.end()).collect();
        // In quotes, the user's text is never the index's query syntax.
        let phrase =
            PHRASE_CHARS.contains(&start.chars().count()).then(|| format!("\"{}\"", start.replace('"', "\"\"")));
        filter.sift(&self.0, phrase, window, |row| {
            let Some(finding) = examine(row.get(0)?)? else { return Ok(None) };
            let record = read_record(row)?;
            found(&record, &finding);
            Ok(Some((record, finding)))
        })
    }

    /// Goes through a thread's messages, oldest first from the key `from`, until `visit` breaks.
    pub fn scan<T>(
        &self,
        thread: ThreadKey,
        from: i64,
        mut visit: impl FnMut(Message) -> ControlFlow<T>,
    ) -> Result<Option<T>> {
        let mut select = self.0.prepare_cached(
            "SELECT key, id, kind, body, turn, (SELECT id FROM turns WHERE key = turn) FROM items
             WHERE thread = ? AND key >= ? AND kind != 'other' ORDER BY key",
        )?;
        let mut rows = select.query([thread, from])?;
        while let Some(row) = rows.next()? {
            let message = Message {
                key: row.get(0)?,
                id: row.get(1)?,
                kind: ItemKind::named(row.get_ref(2)?.as_str()?),
                text: read_text(row, 3)?,
                turn: row.get(4)?,
                turn_id: row.get(5)?,
            };
            if let ControlFlow::Break(outcome) = visit(message) {
                return Ok(Some(outcome));
            }
        }
        Ok(None)
    }
}
