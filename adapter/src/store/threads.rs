//! The `threads` table.

use std::path::PathBuf;

use anyhow::Result;
use rusqlite::{Row, named_params, params};
use serde::Serialize;

use super::paging::Select;
use super::{Database, ThreadKey, ThreadRecord, Window};
use crate::protocol::{Page, SortKey};

const COLUMNS: &str = "key, id, name, archived, state";

/// A list that is `None` lets every thread through.
pub struct ThreadFilter {
    pub archived: bool,
    pub folders: Option<Vec<PathBuf>>,
    pub originators: Option<Vec<String>>,
    pub included: Option<Vec<String>>,
    pub excluded: Option<Vec<String>>,
    pub title_contains: Option<String>,
}

impl Database {
    /// Also ends a turn that the thread's last server left running.
    pub fn thread(&mut self, id: &str) -> Result<Option<ThreadRecord>> {
        let record = self
            .sql
            .prepare_cached(&format!("SELECT {COLUMNS} FROM threads WHERE id = ?"))?
            .query_and_then([id], read_record)?
            .next()
            .transpose()?;
        if let Some(key) = record.as_ref().and_then(|record| record.key)
            && !self.claims.is_held(key)
            && self.has_running_turn(key)?
            && self.claim(key)?
        {
            self.release(key)?;
        }
        Ok(record)
    }

    pub fn threads(&self, filter: &ThreadFilter, sort: SortKey, window: Window) -> Result<Page<ThreadRecord>> {
        let select = Select {
            columns: COLUMNS,
            table: "threads",
            filter: "archived = :archived
                AND (:folders IS NULL OR cwd IN (SELECT value FROM json_each(:folders)))
                AND (:originators IS NULL OR originator IN (SELECT value FROM json_each(:originators)))
                AND (:included IS NULL OR id IN (SELECT value FROM json_each(:included)))
                AND (:excluded IS NULL OR id NOT IN (SELECT value FROM json_each(:excluded)))
                AND (:term IS NULL OR instr(lower(name), lower(:term)) OR instr(lower(preview), lower(:term)))",
            rank: match sort {
                SortKey::CreatedAt | SortKey::SectionPosition => "created_ms",
                SortKey::UpdatedAt => "updated_ms",
                SortKey::RecencyAt => "recency_ms",
            },
            params: named_params! {
                ":archived": filter.archived,
                ":folders": json_or_null(&filter.folders)?,
                ":originators": json_or_null(&filter.originators)?,
                ":included": json_or_null(&filter.included)?,
                ":excluded": json_or_null(&filter.excluded)?,
                ":term": filter.title_contains,
            },
        };
        window.read(&self.sql, select, read_record)
    }

    /// Writes a thread's state. A new thread is added, and claimed for this server.
    pub fn save_thread(&mut self, record: &ThreadRecord) -> Result<ThreadKey> {
        let state = serde_json::to_string(&record.state)?;
        if let Some(key) = record.key {
            self.sql.prepare_cached("UPDATE threads SET state = ? WHERE key = ?")?.execute(params![state, key])?;
            return Ok(key);
        }
        let insert = "INSERT INTO threads (id, name, state) VALUES (?, ?, ?)";
        let key = self.sql.prepare_cached(insert)?.insert(params![record.id, record.name, state])?;
        self.claims.take(key)?;
        Ok(key)
    }

    /// Makes this server the thread's only writer. Returns false if another one is.
    pub fn claim(&mut self, thread: ThreadKey) -> Result<bool> {
        if !self.claims.take(thread)? {
            return Ok(false);
        }
        if let Err(error) = self.interrupt_abandoned_turns(thread) {
            self.release(thread)?;
            return Err(error);
        }
        Ok(true)
    }

    pub fn release(&mut self, thread: ThreadKey) -> Result<()> {
        self.claims.release(thread)
    }

    pub fn rename(&self, thread: ThreadKey, name: &str) -> Result<()> {
        self.sql.execute("UPDATE threads SET name = ? WHERE key = ?", params![name, thread])?;
        Ok(())
    }

    pub fn set_archived(&self, thread: ThreadKey, archived: bool) -> Result<()> {
        self.sql.execute("UPDATE threads SET archived = ? WHERE key = ?", params![archived, thread])?;
        Ok(())
    }

    pub fn delete_thread(&self, thread: ThreadKey) -> Result<()> {
        self.sql.execute("DELETE FROM threads WHERE key = ?", [thread])?;
        Ok(())
    }
}

fn read_record(row: &Row) -> Result<ThreadRecord> {
    Ok(ThreadRecord {
        key: row.get(0)?,
        id: row.get(1)?,
        name: row.get(2)?,
        archived: row.get(3)?,
        state: serde_json::from_str(row.get_ref(4)?.as_str()?)?,
    })
}

fn json_or_null(list: &Option<impl Serialize>) -> Result<Option<String>> {
    Ok(list.as_ref().map(serde_json::to_string).transpose()?)
}
