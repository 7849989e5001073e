//! The file that a tap writes. Everything on its way there goes through the scrubber.

use std::fs::{DirBuilder, File};
use std::io::Write;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use parking_lot::Mutex;
use serde_json::Value;

use super::deltas::Backlog;
use super::scrub::Scrubber;
use crate::traffic::{Direction, Entry, to_json_lines};

#[derive(Clone)]
pub struct Journal {
    pub path: PathBuf,
    state: Arc<Mutex<State>>,
}

struct State {
    /// It is given up after a failed write, which must not disturb the session.
    file: Option<File>,
    scrubber: Scrubber,
    backlog: Backlog,
    connections: usize,
}

/// Dropping it notes the connection's end.
pub struct Connection {
    journal: Journal,
    /// Given at the first message, so that health checks and refused clients leave no trace.
    number: OnceLock<usize>,
}

impl Journal {
    /// A new file of mode 0600, so that several taps can share the folder. Names sort by time.
    pub fn create(folder: &Path, scrubber: Scrubber) -> Result<Self> {
        let create = || -> Result<_> {
            DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
            let time = format!("{}-", SystemTime::now().duration_since(UNIX_EPOCH)?.as_millis());
            Ok(tempfile::Builder::new().prefix(&time).suffix(".jsonl").tempfile_in(folder)?.keep()?)
        };
        let (file, path) = create().with_context(|| format!("cannot make a recording in {}", folder.display()))?;
        let state = State { file: Some(file), scrubber, backlog: Backlog::default(), connections: 0 };
        Ok(Self { path, state: Arc::new(Mutex::new(state)) })
    }

    pub(super) fn connection(&self) -> Connection {
        Connection { journal: self.clone(), number: OnceLock::new() }
    }
}

impl Connection {
    pub fn note(&self, dir: Direction, text: &str) {
        let mut state = self.journal.state.lock();
        let conn = *self.number.get_or_init(|| {
            state.connections += 1;
            state.connections
        });
        state.add(conn, dir, serde_json::from_str(text).ok().filter(Value::is_object).unwrap_or_else(|| text.into()));
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if let Some(conn) = self.number.get() {
            self.journal.state.lock().add(*conn, Direction::End, "disconnected".into());
        }
    }
}

impl State {
    fn add(&mut self, conn: usize, dir: Direction, msg: Value) {
        self.scrubber.learn(&msg);
        let entry = Entry { conn, dir, msg, line: 0, hidden: false, shown_at: None };
        let mut ready = self.backlog.add(entry, |text| self.scrubber.text(text));
        ready.iter_mut().for_each(|entry| self.scrubber.scrub(&mut entry.msg));
        if let Some(Err(error)) = self.file.as_mut().map(|file| file.write_all(to_json_lines(&ready).as_bytes())) {
            eprintln!("warning: the recording stops here: {error}");
            self.file = None;
        }
    }
}
