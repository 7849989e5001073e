//! The `sections` table, and the order of the threads in each section.

use anyhow::Result;
use rusqlite::{OptionalExtension, params};

use super::paging::Select;
use super::{Database, ThreadKey, Window, from_json};
use crate::protocol::{Page, Section, now_ms};

impl Database {
    pub fn section(&self, id: &str) -> Result<Option<Section>> {
        let mut select = self.sql.prepare_cached("SELECT body FROM sections WHERE id = ?")?;
        select.query_and_then([id], |row| from_json(row, 0))?.next().transpose()
    }

    pub fn sections(&self, window: Window) -> Result<Page<Section>> {
        let select = Select { columns: "body", table: "sections", filter: "TRUE", rank: "key", params: &[] };
        window.read(&self.sql, select, |row| from_json(row, 0))
    }

    pub fn save_section(&self, section: &Section) -> Result<()> {
        let save = "INSERT INTO sections (body) VALUES (?) ON CONFLICT DO UPDATE SET body = excluded.body";
        self.sql.execute(save, [serde_json::to_string(section)?])?;
        Ok(())
    }

    /// Its threads stay.
    pub fn delete_section(&self, id: &str) -> Result<()> {
        self.sql.execute("DELETE FROM sections WHERE id = ?", [id])?;
        Ok(())
    }

    pub fn position_in(&self, section: &str, thread: &str) -> Result<Option<i64>> {
        let select = "SELECT position FROM threads WHERE section = ? AND id = ?";
        Ok(self.sql.query_row(select, [section, thread], |row| row.get(0)).optional()?)
    }

    /// Without a position the thread goes last.
    pub fn move_to_section(&self, thread: ThreadKey, section: Option<&str>, position: Option<i64>) -> Result<()> {
        let make_room = "UPDATE threads SET position = position + 1 WHERE section = ? AND position >= ?";
        self.sql.execute(make_room, params![section, position])?;
        let enter = "UPDATE threads SET section = ?1, entered_ms = iif(section IS ?1, entered_ms, ?2),
            position = coalesce(?3, (SELECT max(position) + 1 FROM threads WHERE section = ?1), 0) WHERE key = ?4";
        self.sql.execute(enter, params![section, now_ms(), position, thread])?;
        Ok(())
    }
}
