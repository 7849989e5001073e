//! Paging by position, so that a cursor stays right while rows come and go.

use anyhow::Result;
use rusqlite::{Connection, Row, ToSql};

use crate::protocol::{Direction, Page, PageQuery, RpcError, RpcResult};

const DEFAULT_LIMIT: u32 = 25;
const MAX_LIMIT: u32 = 100;
/// A page ends with the entry that takes it past this, since messages can hold images.
pub(super) const MAX_PAGE_BYTES: usize = 8 << 20;

/// Where a page starts, which way it runs and how long it is.
#[derive(Clone, Copy)]
pub struct Window {
    start: Option<Cursor>,
    pub(super) direction: Direction,
    limit: u32,
}

#[derive(Clone, Copy)]
struct Cursor {
    inclusive: bool,
    /// The row's value in the sort column. Its key breaks ties.
    rank: i64,
    key: i64,
}

impl Cursor {
    fn parse(text: &str) -> Option<Self> {
        let (side, position) = text.split_once(':')?;
        let (rank, key) = position.split_once(':')?;
        let inclusive = side == "from";
        (inclusive || side == "after").then_some(Self { inclusive, rank: rank.parse().ok()?, key: key.parse().ok()? })
    }

    fn encode(self) -> String {
        format!("{}:{}:{}", if self.inclusive { "from" } else { "after" }, self.rank, self.key)
    }
}

/// A cursor that starts at a turn or an item, which are ranked by their keys.
pub(super) fn cursor_from(key: i64) -> String {
    Cursor { inclusive: true, rank: key, key }.encode()
}

pub(super) fn cursor_after(key: i64) -> String {
    Cursor { inclusive: false, rank: key, key }.encode()
}

/// The parts of a query that a window completes.
pub(super) struct Select<'a> {
    pub columns: &'a str,
    pub table: &'a str,
    pub filter: &'a str,
    pub rank: &'a str,
    pub params: &'a [(&'a str, &'a dyn ToSql)],
}

impl Window {
    pub fn new(query: &PageQuery, default: Direction) -> RpcResult<Self> {
        let parse = |text| Cursor::parse(text).ok_or_else(|| RpcError::invalid(format!("invalid cursor: {text}")));
        Ok(Self {
            start: query.cursor.as_deref().map(parse).transpose()?,
            direction: query.sort_direction.unwrap_or(default),
            limit: query.limit.unwrap_or(DEFAULT_LIMIT).clamp(1, MAX_LIMIT),
        })
    }

    /// Starts after a turn or an item.
    pub fn after(self, key: i64) -> Self {
        Self { start: Some(Cursor { inclusive: false, rank: key, key }), ..self }
    }

    pub(super) fn read<T>(
        &self,
        sql: &Connection,
        select: Select,
        read: impl Fn(&Row) -> Result<T>,
    ) -> Result<Page<T>> {
        self.sift(sql, select, |row| read(row).map(Some))
    }

    /// Fills a page with the rows that `read` keeps.
    pub(super) fn sift<T>(
        &self,
        sql: &Connection,
        select: Select,
        read: impl Fn(&Row) -> Result<Option<T>>,
    ) -> Result<Page<T>> {
        let Select { columns, table, filter, rank, params } = select;
        let (order, beyond, edge) = match self.direction {
            Direction::Asc => ("ASC", ">", i64::MIN),
            Direction::Desc => ("DESC", "<", i64::MAX),
        };
        let start = self.start.unwrap_or(Cursor { inclusive: true, rank: edge, key: edge });
        let or_at = if start.inclusive { "=" } else { "" };
        let ties = if rank == "key" { String::new() } else { format!(", key {order}") };
        let mut statement = sql.prepare_cached(&format!(
            "SELECT {columns}, {rank}, key FROM {table}
             WHERE {filter} AND {rank} {beyond}= :rank AND ({rank} {beyond} :rank OR key {beyond}{or_at} :key)
             ORDER BY {rank} {order}{ties}"
        ))?;
        let width = statement.column_count();
        let position: [(&str, &dyn ToSql); 2] = [(":rank", &start.rank), (":key", &start.key)];
        let mut rows = statement.query(&*[params, &position].concat())?;

        let (mut page, mut last, mut bytes) = (Page::empty(), start, 0);
        while let Some(row) = rows.next()? {
            let Some(entry) = read(row)? else { continue };
            if page.data.len() == self.limit as usize || bytes > MAX_PAGE_BYTES {
                page.next_cursor = Some(Cursor { inclusive: false, ..last }.encode());
                break;
            }
            last = Cursor { inclusive: true, rank: row.get(width - 2)?, key: row.get(width - 1)? };
            page.backwards_cursor.get_or_insert_with(|| last.encode());
            bytes += row.get_ref(0)?.as_bytes().map_or(0, <[u8]>::len);
            page.data.push(entry);
        }
        Ok(page)
    }
}
