//! The TypeScript adapter's database. It has no version, and its columns differ from release to release.

use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Result, bail};
use parking_lot::Mutex;
use rusqlite::Connection;
use rusqlite::types::Value;
use serde::de::DeserializeOwned;
use tempfile::TempDir;

const TRIES: usize = 5;

/// A private copy, since even a reader writes beside a database that has a write-ahead log.
pub struct State {
    sql: Mutex<Connection>,
    _folder: TempDir,
}

pub struct Row(Vec<(String, Value)>);

impl State {
    pub fn open(file: &Path) -> Result<Self> {
        for _ in 0..TRIES {
            let folder =
                tempfile::Builder::new().permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700)).tempdir()?;
            let (copy, before) = (folder.path().join("state.sqlite"), file.metadata()?.modified()?);
            for extension in ["sqlite", "sqlite-wal"] {
                match std::fs::File::open(file.with_extension(extension)) {
                    Err(error) if error.kind() == ErrorKind::NotFound => {}
                    original => drop(std::io::copy(
                        &mut original?,
                        &mut std::fs::File::create(copy.with_extension(extension))?,
                    )?),
                }
            }
            if file.metadata()?.modified()? == before {
                let sql = Connection::open(copy)?;
                sql.execute_batch(
                    "PRAGMA synchronous = OFF; CREATE INDEX IF NOT EXISTS for_import ON turns (thread_id)",
                )?;
                return Ok(Self { sql: Mutex::new(sql), _folder: folder });
            }
        }
        bail!("it keeps changing; stop the TypeScript adapter and try again")
    }

    pub fn threads(&self) -> Result<Vec<Row>> {
        self.select("SELECT * FROM threads ORDER BY rowid", [])
    }

    pub fn turns(&self, thread: &str) -> Result<Vec<Row>> {
        self.select("SELECT * FROM turns WHERE thread_id = ? ORDER BY started_at, rowid", [thread])
    }

    fn select(&self, query: &str, params: impl rusqlite::Params) -> Result<Vec<Row>> {
        let sql = self.sql.lock();
        let mut select = sql.prepare(query)?;
        let names: Vec<String> = select.column_names().map(Into::into).collect();
        let read = |row: &rusqlite::Row| {
            let value = |column| match row.get_ref_unwrap(column) {
                rusqlite::types::ValueRef::Text(text) => Value::Text(String::from_utf8_lossy(text).into()),
                _ => row.get(column).unwrap_or(Value::Null),
            };
            Ok(Row(names.iter().cloned().zip((0..names.len()).map(value)).collect()))
        };
        Ok(select.query_map(params, read)?.collect::<Result<_, _>>()?)
    }
}

impl Row {
    fn get(&self, column: &str) -> Option<&Value> {
        self.0.iter().find(|(name, _)| name == column).map(|(_, value)| value)
    }

    /// Empty text stands for none.
    pub fn text(&self, column: &str) -> Option<&str> {
        if let Value::Text(text) = self.get(column)? {
            Some(text.as_str()).filter(|text| !text.is_empty())
        } else {
            None
        }
    }

    pub fn number(&self, column: &str) -> Option<i64> {
        match self.get(column)? {
            Value::Integer(number) => Some(*number),
            Value::Real(number) => Some(*number as i64),
            _ => None,
        }
    }

    pub fn is_set(&self, column: &str) -> bool {
        self.number(column).is_some_and(|number| number != 0)
    }

    pub fn time_ms(&self, column: &str) -> Option<i64> {
        self.number(column)?.checked_mul(1000)
    }

    /// One of the protocol's names.
    pub fn named<T: DeserializeOwned>(&self, column: &str) -> Option<T> {
        serde_json::from_value(self.text(column)?.into()).ok()
    }
}
