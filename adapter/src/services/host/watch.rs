//! `fs/watch`: reports changes to a file, or to a folder and its own entries. A connection's
//! watches share one watcher, since Linux gives a user only 128.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc;

use super::registry::Registry;
use super::{AbsolutePath, blocking};
use crate::client::Client;
use crate::protocol::{Empty, RpcError, RpcResult, notifications};
use crate::services::Call;
use crate::system::files;

/// Changes within this time make one notification.
const GATHERING: Duration = Duration::from_millis(200);
const MAX_WATCHES: usize = 4096;
/// Past this many changed paths, each watch reports only its own.
const MAX_GATHERED: usize = 10_000;

notifications! {
    enum Notification<'a>;

    "fs/changed" => Changed { watch_id: &'a str, changed_paths: Vec<String> }
}

/// Holds the connection's one [`Lookout`], from its first watch on.
pub type Watches = Registry<(), Arc<Mutex<Lookout>>, 1>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct WatchParams {
    watch_id: String,
    path: AbsolutePath,
}

#[derive(Serialize)]
pub struct Watching {
    path: PathBuf,
}

pub async fn watch(call: Call, WatchParams { watch_id, path: AbsolutePath(path) }: WatchParams) -> RpcResult<Watching> {
    let lookout = match call.host.watches.with(&(), |lookout| lookout.clone()) {
        Some(lookout) => lookout,
        None => call.host.watches.add("watchers", (), || {
            let lookout = Lookout::start(call.client.clone())?;
            Ok((lookout.clone(), lookout))
        })?,
    };
    blocking(move || lookout.lock().add(watch_id, &path).map(|()| Watching { path })).await
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct UnwatchParams {
    watch_id: String,
}

pub async fn unwatch(call: Call, params: UnwatchParams) -> RpcResult<Empty> {
    let Some(lookout) = call.host.watches.with(&(), |lookout| lookout.clone()) else { return Ok(Empty {}) };
    blocking(move || {
        let mut lookout = lookout.lock();
        lookout.watches.remove(&params.watch_id);
        lookout.release_folders();
        Ok(Empty {})
    })
    .await
}

/// A watched path, as it stood when it was last looked at.
struct Watch {
    /// As the client spelled it.
    path: PathBuf,
    real: PathBuf,
    exists: bool,
    /// The path if it is a folder, then the nearest folder above, which sees it come and go.
    folders: Vec<PathBuf>,
}

impl Watch {
    fn of(path: &Path) -> Self {
        let real = files::resolve(path);
        let above = real.ancestors().skip(1).find(|folder| folder.is_dir());
        let folders = real.is_dir().then_some(real.as_path()).into_iter().chain(above).map(Into::into).collect();
        Self { path: path.into(), exists: real.exists(), real, folders }
    }

    /// The client's name for a path, if it is this one or an entry of it.
    fn name_of(&self, changed: &Path) -> Option<PathBuf> {
        match changed.file_name() {
            _ if changed == self.real => Some(self.path.clone()),
            Some(entry) if changed.parent() == Some(&self.real) => Some(self.path.join(entry)),
            _ => None,
        }
    }
}

#[derive(Default)]
struct Changes {
    paths: BTreeSet<PathBuf>,
    are_incomplete: bool,
}

impl Changes {
    fn note(&mut self, event: notify::Result<Event>) {
        match event {
            Ok(event) if !event.need_rescan() && self.paths.len() < MAX_GATHERED => self.paths.extend(event.paths),
            _ => self.are_incomplete = true,
        }
    }
}

/// Its methods wait for the disk and for the watcher's thread.
pub struct Lookout {
    watcher: RecommendedWatcher,
    watches: BTreeMap<String, Watch>,
    folders: BTreeSet<PathBuf>,
}

impl Lookout {
    fn start(client: Arc<Client>) -> RpcResult<Arc<Mutex<Self>>> {
        let (wake, mut woken) = mpsc::channel(1);
        let gathered = Arc::<Mutex<Changes>>::default();
        let changes = gathered.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if !event.as_ref().is_ok_and(|event| event.kind.is_access()) {
                changes.lock().note(event);
                let _ = wake.try_send(());
            }
        });
        let watcher = watcher.map_err(|error| RpcError::internal(format!("cannot watch files: {error}")))?;
        let lookout = Arc::new(Mutex::new(Self { watcher, watches: BTreeMap::new(), folders: BTreeSet::new() }));
        let alive = Arc::downgrade(&lookout);
        tokio::spawn(async move {
            while woken.recv().await.is_some() {
                tokio::time::sleep(GATHERING).await;
                let Some(lookout) = alive.upgrade() else { break };
                let (changes, client) = (std::mem::take(&mut *gathered.lock()), client.clone());
                let _ = tokio::task::spawn_blocking(move || lookout.lock().report(&changes, &client)).await;
            }
        });
        Ok(lookout)
    }

    fn add(&mut self, id: String, path: &Path) -> RpcResult<()> {
        if self.watches.contains_key(&id) {
            return Err(RpcError::invalid(format!("watchId already exists: {id}")));
        }
        if self.watches.len() >= MAX_WATCHES {
            return Err(RpcError::invalid(format!("a connection may have at most {MAX_WATCHES} watches at once")));
        }
        let watch = Watch::of(path);
        if let Err(error) = self.hold_folders(&watch) {
            self.release_folders();
            return Err(RpcError::internal(format!("cannot watch `{}`: {error}", path.display())));
        }
        self.watches.insert(id, watch);
        Ok(())
    }

    /// Only the first folder is needed. The one above it may be closed to us.
    fn hold_folders(&mut self, watch: &Watch) -> notify::Result<()> {
        self.folders.extend(watch.folders.iter().cloned());
        let hold = |folder: &PathBuf| self.watcher.watch(folder, RecursiveMode::NonRecursive);
        watch.folders.iter().map(hold).reduce(|first, _| first).unwrap_or(Ok(()))
    }

    fn release_folders(&mut self) {
        let needed: BTreeSet<_> = self.watches.values().flat_map(|watch| &watch.folders).collect();
        for folder in self.folders.extract_if(.., |folder| !needed.contains(folder)) {
            // The watcher has already let go of a folder that was removed.
            let _ = self.watcher.unwatch(&folder);
        }
    }

    fn report(&mut self, changes: &Changes, client: &Client) {
        for (id, mut watch) in std::mem::take(&mut self.watches) {
            let mut changed: BTreeSet<_> = changes.paths.iter().filter_map(|path| watch.name_of(path)).collect();
            if changes.are_incomplete || watch.real.ancestors().any(|path| changes.paths.contains(path)) {
                let existed = watch.exists;
                watch = self.follow(&watch.path);
                changed.extend((changes.are_incomplete || watch.exists != existed).then(|| watch.path.clone()));
            }
            if !changed.is_empty() {
                let changed_paths = changed.iter().map(|path| path.display().to_string()).collect();
                client.notify(&Notification::Changed { watch_id: &id, changed_paths });
            }
            self.watches.insert(id, watch);
        }
        self.release_folders();
    }

    /// Takes up a path whose folders may have come, gone or been replaced.
    fn follow(&mut self, path: &Path) -> Watch {
        let mut watch = Watch::of(path);
        loop {
            let held = self.hold_folders(&watch);
            // A folder that appeared just before we held its parent has sent no event.
            let now = Watch::of(path);
            if now.folders == watch.folders {
                held.unwrap_or_else(|error| tracing::warn!(%error, "cannot keep up a watch"));
                return now;
            }
            watch = now;
        }
    }
}
