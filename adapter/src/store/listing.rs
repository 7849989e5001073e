//! Choosing and ordering threads.

use std::path::PathBuf;

use anyhow::Result;
use rusqlite::{Connection, Row, ToSql};

use super::paging::Select;
use super::threads::{COLUMNS, read_record};
use super::{Database, ThreadRecord, Window, json_or_null};
use crate::protocol::{Page, SortKey};

/// A field that is `None` lets every thread through.
#[derive(Default)]
pub struct ThreadFilter {
    pub sort: SortKey,
    pub archived: bool,
    /// Whether to list the threads of users.
    pub roots: bool,
    pub subagents: bool,
    pub folders: Option<Vec<PathBuf>>,
    pub originators: Option<Vec<String>>,
    pub included: Option<Vec<String>>,
    pub excluded: Option<Vec<String>>,
    pub title_contains: Option<String>,
    /// `Some(None)` asks for the threads that are in none.
    pub section: Option<Option<String>>,
    pub project: Option<Option<String>>,
    pub parent: Option<String>,
    pub ancestor: Option<String>,
}

pub(super) const DESCENDS: &str = "id IN (
    WITH RECURSIVE family (member) AS (
        SELECT id FROM threads WHERE parent = :ancestor UNION SELECT id FROM threads, family WHERE parent = member
    ) SELECT member FROM family)";

/// A message that is not in the index yet may match too.
const MAY_SAY: &str = "key IN (
    SELECT thread FROM message_index(:phrase) CROSS JOIN items ON items.key = message_index.rowid
    UNION ALL SELECT thread FROM items INDEXED BY unindexed_messages WHERE kind != 'other' AND NOT indexed)";

impl Database {
    pub fn threads(&self, filter: &ThreadFilter, window: Window) -> Result<Page<ThreadRecord>> {
        filter.sift(&self.sql, None, window, |row| read_record(row).map(Some))
    }
}

impl ThreadFilter {
    /// `phrase` is a query for the message index.
    pub(super) fn sift<T>(
        &self,
        sql: &Connection,
        phrase: Option<String>,
        window: Window,
        read: impl Fn(&Row) -> Result<Option<T>>,
    ) -> Result<Page<T>> {
        // Only the conditions that apply reach SQLite, so that it can choose an index for them.
        let with_values = [
            (MAY_SAY, ":phrase", phrase),
            ("cwd IN (SELECT value FROM json_each(:folders))", ":folders", json_or_null(&self.folders)?),
            ("originator IN (SELECT value FROM json_each(:clients))", ":clients", json_or_null(&self.originators)?),
            ("id IN (SELECT value FROM json_each(:included))", ":included", json_or_null(&self.included)?),
            ("id NOT IN (SELECT value FROM json_each(:excluded))", ":excluded", json_or_null(&self.excluded)?),
            (
                "(instr(lower(name), lower(:term)) OR instr(lower(preview), lower(:term)))",
                ":term",
                self.title_contains.clone(),
            ),
            ("section = :section", ":section", self.section.clone().flatten()),
            ("project = :project", ":project", self.project.clone().flatten()),
            ("parent = :parent", ":parent", self.parent.clone()),
            (DESCENDS, ":ancestor", self.ancestor.clone()),
        ];
        let shows_unused = matches!(self.section, Some(Some(_))) || self.parent.is_some() || self.ancestor.is_some();
        let plain = [
            ("parent NOTNULL", !self.roots),
            ("parent ISNULL", !self.subagents),
            ("section ISNULL", self.section == Some(None)),
            ("project ISNULL", self.project == Some(None)),
            ("(preview != '' OR EXISTS (SELECT 1 FROM turns WHERE thread = threads.key))", !shows_unused),
        ];
        let mut conditions = vec!["archived = :archived"];
        let mut params: Vec<(&str, &dyn ToSql)> = vec![(":archived", &self.archived)];
        for (condition, name, value) in with_values.iter().filter(|(.., value)| value.is_some()) {
            conditions.push(condition);
            params.push((name, value));
        }
        conditions.extend(plain.into_iter().filter_map(|(condition, applies)| applies.then_some(condition)));
        let rank = match self.sort {
            SortKey::CreatedAt => "created_ms",
            SortKey::UpdatedAt => "updated_ms",
            SortKey::RecencyAt => "recency_ms",
            SortKey::SectionPosition => "position",
        };
        let filter = &conditions.join(" AND ");
        window.sift(sql, Select { columns: COLUMNS, table: "threads", filter, rank, params: &params }, read)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::{Direction, PageQuery};

    #[test]
    fn subagents_are_listed_only_when_asked_for() {
        let folder = tempfile::tempdir().unwrap();
        let database = Database::open(&folder.path().join("db"), Default::default()).unwrap();
        for (id, parent) in [("root", None), ("child", Some("root")), ("grandchild", Some("child"))] {
            let state =
                serde_json::json!({ "created_ms": 1, "preview": "x", "parent": { "parent_thread_id": parent } });
            database.sql.execute("INSERT INTO threads (id, state) VALUES (?, ?)", [id, &state.to_string()]).unwrap();
        }
        let window = Window::new(&PageQuery::default(), Direction::Asc).unwrap();
        let ids = |filter: ThreadFilter| -> Vec<String> {
            filter.sift(&database.sql, None, window, |row| Ok(row.get(1)?)).unwrap().data
        };
        let subagents = || ThreadFilter { subagents: true, ..Default::default() };
        assert_eq!(ids(ThreadFilter { roots: true, ..Default::default() }), ["root"]);
        assert_eq!(ids(subagents()), ["child", "grandchild"]);
        assert_eq!(ids(ThreadFilter { parent: Some("root".into()), ..subagents() }), ["child"]);
        assert_eq!(ids(ThreadFilter { ancestor: Some("root".into()), ..subagents() }), ["child", "grandchild"]);
    }
}
