//! The connections that stay open, so that a server keeps its state from one call to the next.

use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::OnceCell;

use super::session::{Failure, Session};
use crate::settings::Settings;
use crate::setup::mcp::{Server, Transport};

/// Past this, the one that has gone unused for longest is closed.
const MAX_OPEN: usize = 16;

type Slot = Arc<OnceCell<Arc<Session>>>;

/// One client's connections, the latest first.
#[derive(Default)]
pub struct Pool(Mutex<Vec<(Target, Slot)>>);

#[derive(Clone, PartialEq)]
pub struct Target {
    pub name: String,
    pub server: Server,
}

impl Target {
    /// A program that names no folder runs in `folder`.
    pub fn new(name: String, mut server: Server, folder: &Path) -> Self {
        if let Transport::Stdio { cwd, .. } = &mut server.transport {
            cwd.get_or_insert_with(|| folder.into());
        }
        Self { name, server }
    }
}

impl Pool {
    pub fn clear(&self) {
        self.0.lock().clear();
    }

    /// Connects if need be and does `work`, all within the time limit. A connection that fails is closed.
    pub(super) async fn reach<T, F: Future<Output = Result<T, Failure>>>(
        &self,
        target: &Target,
        settings: &Settings,
        keep: bool,
        work: impl FnOnce(Arc<Session>) -> F,
    ) -> Result<T, Failure> {
        let slot = self.slot(target, keep);
        let attempt = async {
            let open = || async { Session::open(&target.server, settings).await.map(Arc::new) };
            work(slot.get_or_try_init(open).await?.clone()).await
        };
        let outcome = tokio::time::timeout(settings.mcp_timeout, attempt).await.unwrap_or_else(|_| {
            let (name, limit) = (&target.name, settings.mcp_timeout.as_millis());
            Err(Failure::Broken(format!(
                "MCP server '{name}' did not answer within {limit} ms (CLAUDE_CODEX_MCP_TIMEOUT_MS)"
            )))
        });
        if matches!(outcome, Err(Failure::Broken(_) | Failure::Unstarted(_) | Failure::Unauthorized)) {
            self.0.lock().retain(|(_, other)| !Arc::ptr_eq(other, &slot));
        }
        outcome
    }

    fn slot(&self, target: &Target, keep: bool) -> Slot {
        let mut open = self.0.lock();
        open.retain(|(_, slot)| slot.get().is_none_or(|session| session.is_open()));
        let found = open.iter().position(|(other, _)| other == target).map(|place| open.remove(place).1);
        let (keep, slot) = (keep || found.is_some(), found.unwrap_or_default());
        if keep {
            open.insert(0, (target.clone(), slot.clone()));
            open.truncate(MAX_OPEN);
        }
        slot
    }
}
