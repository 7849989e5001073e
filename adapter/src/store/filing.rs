//! What any server may change about a thread, whichever has it loaded.

use anyhow::Result;
use rusqlite::{Row, params};

use super::{Database, ThreadKey, from_json, json_or_null};
use crate::protocol::{GitInfo, ReadState, Section, Unread, new_id};

/// Once a thread is kept, the database has the true copy.
#[derive(Clone, Default)]
pub struct Filing {
    pub project: Option<String>,
    pub section: Option<Section>,
    /// When it entered its section.
    pub entered_ms: Option<i64>,
    pub git: Option<GitInfo>,
    /// A choice that the App saves here. It has no effect on Claude.
    pub daybreak: Option<bool>,
    pub(super) read_state: Option<ReadState>,
}

impl Filing {
    pub fn in_project(project: Option<String>) -> Self {
        Self { project, ..Self::default() }
    }
}

pub(super) fn read_filing(row: &Row, first: usize) -> Result<Filing> {
    Ok(Filing {
        project: row.get(first)?,
        section: from_json(row, first + 1)?,
        entered_ms: row.get(first + 2)?,
        git: from_json(row, first + 3)?,
        daybreak: row.get(first + 4)?,
        read_state: from_json(row, first + 5)?,
    })
}

impl Database {
    pub fn set_project(&self, thread: ThreadKey, project: Option<&str>) -> Result<()> {
        self.sql.execute("UPDATE threads SET project = ? WHERE key = ?", params![project, thread])?;
        Ok(())
    }

    pub fn set_git(&self, thread: ThreadKey, git: &Option<GitInfo>) -> Result<()> {
        self.sql.execute("UPDATE threads SET git = ? WHERE key = ?", params![json_or_null(git)?, thread])?;
        Ok(())
    }

    pub fn set_daybreak(&self, thread: ThreadKey, enabled: bool) -> Result<()> {
        self.sql.execute("UPDATE threads SET daybreak = ? WHERE key = ?", params![enabled, thread])?;
        Ok(())
    }

    pub fn set_first_unread(&self, thread: ThreadKey, first_unread: Option<Unread>) -> Result<ReadState> {
        let state = ReadState { first_unread, revision: new_id() };
        let mut update = self.sql.prepare_cached("UPDATE threads SET read_state = ? WHERE key = ?")?;
        update.execute(params![serde_json::to_string(&state)?, thread])?;
        Ok(state)
    }

    /// A turn has ended. It is the first unread one unless an earlier one is.
    pub fn add_unread(&mut self, thread: ThreadKey, turn_id: String) -> Result<ReadState> {
        self.atomically(|database| {
            let select = "SELECT read_state -> 'firstUnread' FROM threads WHERE key = ?";
            let earlier: Option<Unread> = database.sql.query_row_and_then(select, [thread], |row| from_json(row, 0))?;
            database.set_first_unread(thread, earlier.or(Some(Unread::Turn { turn_id })))
        })
    }
}
