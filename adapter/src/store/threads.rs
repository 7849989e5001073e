//! The `threads` table.

use anyhow::Result;
use rusqlite::{Row, params};

use super::filing::read_filing;
use super::listing::DESCENDS;
use super::{Database, ThreadKey, ThreadRecord, from_json, json_or_null};

pub(super) const COLUMNS: &str = "key, id, name, archived, state,
    project, (SELECT body FROM sections WHERE id = section), entered_ms, git, daybreak, read_state";

impl Database {
    /// Also ends a turn that the thread's last server left running.
    pub fn thread(&mut self, id: &str) -> Result<Option<ThreadRecord>> {
        let record = self.thread_as_stored(id)?;
        if let Some(key) = record.as_ref().and_then(|record| record.key)
            && !self.claims.is_held(key)
            && self.has_unfinished_turn(key)?
            && self.claim(key)?
        {
            self.release(key)?;
        }
        Ok(record)
    }

    pub fn thread_as_stored(&self, id: &str) -> Result<Option<ThreadRecord>> {
        let mut select = self.sql.prepare_cached(&format!("SELECT {COLUMNS} FROM threads WHERE id = ?"))?;
        select.query_and_then([id], read_record)?.next().transpose()
    }

    /// When a thread was made and last changed, as RFC 3339 text.
    pub fn thread_times(&self, thread: ThreadKey) -> Result<(String, String)> {
        let select = "SELECT strftime(?1, created_ms / 1e3, 'unixepoch'), strftime(?1, updated_ms / 1e3, 'unixepoch')
            FROM threads WHERE key = ?2";
        Ok(self.sql.query_row(select, params!["%Y-%m-%dT%H:%M:%fZ", thread], |row| row.try_into())?)
    }

    /// Writes a thread's state. A new thread is added, and claimed for this server.
    pub fn save_thread(&mut self, record: &ThreadRecord) -> Result<ThreadKey> {
        let state = serde_json::to_string(&record.state)?;
        if let Some(key) = record.key {
            self.sql.prepare_cached("UPDATE threads SET state = ? WHERE key = ?")?.execute(params![state, key])?;
            return Ok(key);
        }
        // Its project may have been deleted since it started.
        let insert = "INSERT INTO threads (id, name, state, project, git)
            VALUES (?, ?, ?, (SELECT id FROM projects WHERE id = ?), ?)";
        let values = params![record.id, record.name, state, record.filing.project, json_or_null(&record.filing.git)?];
        let key = self.sql.prepare_cached(insert)?.insert(values)?;
        self.claims.take(key)?;
        Ok(key)
    }

    /// Makes this server the thread's only writer. Returns false if another one is.
    pub fn claim(&mut self, thread: ThreadKey) -> Result<bool> {
        if !self.claims.take(thread)? {
            return Ok(false);
        }
        if let Err(error) = self.atomically(|database| database.interrupt_abandoned_turns(thread)) {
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

    /// The keys and ids of a thread's subagents, and of theirs.
    pub fn descendants(&self, id: &str) -> Result<Vec<(ThreadKey, String)>> {
        let mut select = self.sql.prepare_cached(&format!("SELECT key, id FROM threads WHERE {DESCENDS}"))?;
        Ok(select.query_map(&[(":ancestor", id)], |row| row.try_into())?.collect::<Result<_, _>>()?)
    }

    pub fn delete_thread(&self, thread: ThreadKey) -> Result<()> {
        self.sql.execute("DELETE FROM threads WHERE key = ?", [thread])?;
        Ok(())
    }
}

pub(super) fn read_record(row: &Row) -> Result<ThreadRecord> {
    Ok(ThreadRecord {
        key: row.get(0)?,
        id: row.get(1)?,
        name: row.get(2)?,
        archived: row.get(3)?,
        state: from_json(row, 4)?,
        filing: read_filing(row, 5)?,
    })
}
