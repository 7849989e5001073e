//! The `imported` and `import_histories` tables.

use std::collections::HashSet;

use anyhow::Result;
use serde_json::value::RawValue;

use super::threads::{COLUMNS, read_record};
use super::{Database, Extras, ThreadRecord, TurnChange, from_json};

impl Database {
    pub fn imported(&self) -> Result<HashSet<String>> {
        let mut select = self.sql.prepare("SELECT source FROM imported")?;
        Ok(select.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// Adds a whole chat, unless its source has been imported before. Returns whether it did.
    pub fn import(
        &mut self,
        source: &str,
        record: &ThreadRecord,
        extras: &Extras,
        turns: &[TurnChange],
    ) -> Result<bool> {
        self.atomically(|database| {
            if database.sql.execute("INSERT OR IGNORE INTO imported VALUES (?)", [source])? == 0 {
                return Ok(false);
            }
            let key = database.save_thread(record)?;
            database.release(key)?;
            database.set_archived(key, record.archived)?;
            database.save_extras(key, extras)?;
            turns.iter().try_for_each(|turn| database.save_turn(key, turn))?;
            Ok(true)
        })
    }

    /// The threads whose backend keeps a conversation, the latest last.
    pub fn threads_with_session(&self) -> Result<Vec<ThreadRecord>> {
        let select =
            format!("SELECT {COLUMNS} FROM threads WHERE state ->> 'session' NOTNULL ORDER BY updated_ms, key");
        self.sql.prepare(&select)?.query_and_then([], read_record)?.collect()
    }

    pub fn add_import_history(&self, history: &impl serde::Serialize) -> Result<()> {
        self.sql.execute("INSERT INTO import_histories (body) VALUES (?)", [serde_json::to_string(history)?])?;
        Ok(())
    }

    /// Newest first.
    pub fn import_histories(&self) -> Result<Vec<Box<RawValue>>> {
        let mut select = self.sql.prepare("SELECT body FROM import_histories ORDER BY key DESC")?;
        select.query_and_then([], |row| from_json(row, 0))?.collect()
    }
}
