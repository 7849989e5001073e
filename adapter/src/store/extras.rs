//! The `extras` table: what is kept about a thread, but is too big for each listing to read.

use anyhow::Result;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::{Database, ThreadKey, from_json};
use crate::protocol::{ClientTool, Queued};

/// A stored format.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Extras {
    pub queue: Vec<Queued>,
    /// What the agent is told with its next prompt.
    pub context: Vec<String>,
    pub client_tools: Vec<ClientTool>,
    /// Those since the user's last message, each with its turn.
    pub notices: Vec<(Option<String>, String)>,
    pub workflows: Vec<String>,
    /// The chats that this one has started with its leader tools.
    pub led: Vec<String>,
}

impl Database {
    pub fn extras(&self, thread: ThreadKey) -> Result<Extras> {
        let mut select = self.sql.prepare_cached("SELECT body FROM extras WHERE thread = ?")?;
        select.query_and_then([thread], |row| from_json(row, 0))?.next().unwrap_or_else(|| Ok(Extras::default()))
    }

    pub fn save_extras(&self, thread: ThreadKey, extras: &Extras) -> Result<()> {
        let mut save = self.sql.prepare_cached("REPLACE INTO extras (thread, body) VALUES (?, ?)")?;
        save.execute(params![thread, serde_json::to_string(extras)?])?;
        Ok(())
    }
}
