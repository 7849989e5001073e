//! Threads, turns and items in SQLite. Several servers may share one database.

mod attachments;
mod branching;
mod claims;
mod extras;
mod filing;
mod health;
mod imports;
mod listing;
mod paging;
mod projects;
mod record;
mod search;
mod sections;
mod settings;
mod threads;
mod turns;
mod worker;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use rusqlite::{Connection, Row, TransactionBehavior};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::protocol::RpcResult;
use crate::system::files;
pub use branching::{Bookmark, Cut, Kept};
use claims::Claims;
pub use extras::Extras;
pub use filing::Filing;
pub use listing::ThreadFilter;
pub use paging::Window;
pub use record::{ThreadKey, ThreadRecord, ThreadState};
pub use search::{Message, Reader, fold};
pub use settings::ChatSettings;
pub use turns::{ItemKind, ItemRow, StoredTurn, TurnChange};
use worker::Worker;

/// Not `state.sqlite`: the TypeScript adapter keeps a file of that name in the same folder.
const FILE_NAME: &str = "threads.sqlite";

/// Never edit a released migration; add the next one.
const MIGRATIONS: &[&str] = &[include_str!("migrations/1-threads.sql")];

/// Opens the database at its first use, and keeps its work off the async thread.
pub struct Store {
    path: PathBuf,
    lock_timeout: Duration,
    database: Worker<Database>,
    reader: Worker<Reader>,
}

pub struct Database {
    sql: Connection,
    claims: Claims,
}

impl Store {
    pub fn new(folder: &Path, lock_timeout: Duration) -> Self {
        Self { path: folder.join(FILE_NAME), lock_timeout, database: Worker::new(), reader: Worker::new() }
    }

    pub fn exists(&self) -> bool {
        self.path.exists()
    }

    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Database) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (path, lock_timeout) = (self.path.clone(), self.lock_timeout);
        self.explained(self.database.run(move || Database::open(&path, lock_timeout), job).await)
    }

    /// Runs a request's checks and writes together. A refusal undoes the writes.
    pub async fn change<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Database) -> RpcResult<T> + Send + 'static,
    ) -> RpcResult<T> {
        self.run(|database| database.transaction(job)).await?
    }

    /// Runs a long read on a connection of its own, so that it holds up no turn.
    pub async fn search<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Reader) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        // The first connection makes the file and its tables.
        self.run(|_| Ok(())).await?;
        let (path, lock_timeout) = (self.path.clone(), self.lock_timeout);
        self.explained(self.reader.run(move || Reader::open(&path, lock_timeout), |reader| job(reader)).await)
    }

    fn explained<T>(&self, outcome: Result<T>) -> Result<T> {
        // SQLite's errors repeat themselves along their chain.
        outcome.map_err(|error| anyhow!("cannot use the chat database {}: {error}", self.path.display()))
    }
}

impl Database {
    fn open(path: &Path, lock_timeout: Duration) -> Result<Self> {
        // SQLite would create the file readable by everyone.
        files::open_private(path)?;
        let claims = Claims::open(&path.with_extension("lock"))?;
        let mut sql = Connection::open(path)?;
        sql.busy_timeout(lock_timeout)?;
        sql.set_transaction_behavior(TransactionBehavior::Immediate);
        sql.set_prepared_statement_cache_capacity(64);
        claims.one_server_at_a_time(|| migrate(&mut sql))?;
        sql.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")?;
        Ok(Self { sql, claims })
    }

    /// Makes several writes happen together or not at all.
    pub fn atomically<T>(&mut self, writes: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.transaction(writes)?
    }

    fn transaction<T, E>(&mut self, writes: impl FnOnce(&mut Self) -> Result<T, E>) -> Result<Result<T, E>> {
        self.sql.execute_batch("BEGIN IMMEDIATE")?;
        let outcome = writes(self);
        let committed = if outcome.is_ok() { self.sql.execute_batch("COMMIT") } else { Ok(()) };
        if !self.sql.is_autocommit() {
            self.sql.execute_batch("ROLLBACK").context("cannot undo a failed write")?;
        }
        Ok(committed.map(|()| outcome)?)
    }
}

/// A column that holds JSON. SQL's null reads as JSON's.
fn from_json<T: DeserializeOwned>(row: &Row, column: usize) -> Result<T> {
    Ok(serde_json::from_str(row.get_ref(column)?.as_str_or_null()?.unwrap_or("null"))?)
}

fn json_or_null(value: &Option<impl Serialize>) -> Result<Option<String>> {
    Ok(value.as_ref().map(serde_json::to_string).transpose()?)
}

fn migrate(sql: &mut Connection) -> Result<()> {
    let version: u32 = sql.pragma_query_value(None, "user_version", |row| row.get(0))?;
    ensure!(version as usize <= MIGRATIONS.len(), "a newer release of claude-codex wrote it; upgrade to read it");
    sql.pragma_update(None, "journal_mode", "WAL")?;
    for (step, number) in MIGRATIONS[version as usize..].iter().zip(version + 1..) {
        let transaction = sql.transaction()?;
        transaction.execute_batch(step)?;
        transaction.pragma_update(None, "user_version", number)?;
        transaction.commit()?;
    }
    Ok(())
}
