//! The `projects` table.

use anyhow::Result;
use rusqlite::{OptionalExtension, Row, params};

use super::paging::Select;
use super::{Database, Window, from_json};
use crate::protocol::{Direction, Page, Project, ProjectDetails, ProjectSortKey, new_id, now_ms};

const COLUMNS: &str = "id, details, created_ms / 1000, updated_ms / 1000, recency_ms / 1000";
const TABLE: &str = "(
    SELECT *, (SELECT max(recency_ms) FROM threads WHERE project = projects.id AND archived = 0) AS recency_ms
    FROM projects)";

impl Database {
    pub fn project(&self, id: &str) -> Result<Option<Project>> {
        let mut select = self.sql.prepare_cached(&format!("SELECT {COLUMNS} FROM {TABLE} WHERE id = ?"))?;
        select.query_and_then([id], read_project)?.next().transpose()
    }

    pub fn projects(&self, sort: ProjectSortKey, window: Window) -> Result<Page<Project>> {
        // Projects without threads come last in both directions.
        let rank = match (sort, window.direction) {
            (ProjectSortKey::Position, _) => "position",
            (ProjectSortKey::RecencyAt, Direction::Asc) => "coalesce(recency_ms, 1 << 62)",
            (ProjectSortKey::RecencyAt, Direction::Desc) => "coalesce(recency_ms, -1)",
        };
        window.read(
            &self.sql,
            Select { columns: COLUMNS, table: TABLE, filter: "TRUE", rank, params: &[] },
            read_project,
        )
    }

    /// The id of the project that an earlier request with this key made, even if it is gone.
    pub fn project_made_for(&self, idempotency_key: &str) -> Result<Option<String>> {
        let select = "SELECT project FROM project_requests WHERE idempotency_key = ?";
        Ok(self.sql.query_row(select, [idempotency_key], |row| row.get(0)).optional()?)
    }

    pub fn add_project(&self, idempotency_key: &str, details: &ProjectDetails) -> Result<String> {
        let id = new_id();
        let insert = "INSERT INTO projects (id, details, created_ms, updated_ms, position)
            SELECT ?1, ?2, ?3, ?3, coalesce(max(position), 0) + 1 FROM projects";
        self.sql.execute(insert, params![id, serde_json::to_string(details)?, now_ms()])?;
        self.sql.execute("INSERT INTO project_requests VALUES (?, ?)", [idempotency_key, &id])?;
        Ok(id)
    }

    pub fn update_project(&self, id: &str, details: &ProjectDetails) -> Result<()> {
        let update = "UPDATE projects SET details = ?, updated_ms = ? WHERE id = ?";
        self.sql.execute(update, params![serde_json::to_string(details)?, now_ms(), id])?;
        Ok(())
    }

    /// Puts a project before another, or last. Returns false if it was there already.
    pub fn move_project(&self, id: &str, before: Option<&str>) -> Result<bool> {
        let next = "SELECT id FROM projects WHERE position > (SELECT position FROM projects WHERE id = ?)
            ORDER BY position LIMIT 1";
        let next: Option<String> = self.sql.query_row(next, [id], |row| row.get(0)).optional()?;
        if next.as_deref() == before {
            return Ok(false);
        }
        let place = "SELECT coalesce((SELECT position FROM projects WHERE id = ?), max(position) + 1) FROM projects";
        let place: i64 = self.sql.query_row(place, [before], |row| row.get(0))?;
        let shift = "UPDATE projects SET position = iif(id = ?1, ?2, position + 1) WHERE id = ?1 OR position >= ?2";
        self.sql.execute(shift, params![id, place])?;
        Ok(true)
    }

    /// Returns the threads that were in it, which stay.
    pub fn delete_project(&self, id: &str) -> Result<Vec<String>> {
        let mut select = self.sql.prepare("SELECT id FROM threads WHERE project = ? ORDER BY id")?;
        let threads = select.query_map([id], |row| row.get(0))?.collect::<Result<_, _>>()?;
        self.sql.execute("DELETE FROM projects WHERE id = ?", [id])?;
        Ok(threads)
    }
}

fn read_project(row: &Row) -> Result<Project> {
    Ok(Project {
        id: row.get(0)?,
        details: from_json(row, 1)?,
        created_at: row.get(2)?,
        updated_at: row.get(3)?,
        recency_at: row.get(4)?,
    })
}
