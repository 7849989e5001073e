//! `skills/changed`: watches the folders whose skills a client has listed.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::Duration;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;
use serde::Serialize;
use tokio::sync::mpsc;

use crate::client::Client;
use crate::protocol::Notice;
use crate::system::files;

/// Changes within this time make one notification.
const GATHERING: Duration = Duration::from_millis(200);
const MAX_ROOTS: usize = 4096;

#[derive(Serialize)]
pub struct Changed {}

impl Notice for Changed {
    fn method(&self) -> &'static str {
        "skills/changed"
    }

    fn is_experimental(&self) -> bool {
        false
    }
}

/// One client's watch, which starts with its first use.
#[derive(Default)]
pub struct Watch(Mutex<Option<Arc<Mutex<Folders>>>>);

struct Folders {
    watcher: RecommendedWatcher,
    seen: Arc<Mutex<Seen>>,
    /// The roots that existed when they were last looked at.
    present: BTreeSet<PathBuf>,
}

/// What the watcher's thread shares with ours.
#[derive(Default)]
struct Seen {
    roots: BTreeSet<PathBuf>,
    /// The roots in or above which something has happened.
    stirred: BTreeSet<PathBuf>,
}

impl Watch {
    pub fn add(&self, roots: impl Iterator<Item = PathBuf>, client: &Arc<Client>) {
        let start =
            || Folders::start(client.clone()).inspect_err(|error| tracing::warn!(%error, "cannot watch skills"));
        let known = self.0.lock().clone();
        let Some(folders) = known.or_else(|| Some(self.0.lock().get_or_insert(start().ok()?).clone())) else { return };
        roots.for_each(|root| folders.lock().add(files::resolve(&root)));
    }

    pub fn close(&self) {
        self.0.lock().take();
    }
}

/// Ends with the watcher, which holds the other end of `woken`.
async fn tell(client: Arc<Client>, folders: Weak<Mutex<Folders>>, mut woken: mpsc::Receiver<()>) {
    while woken.recv().await.is_some() {
        tokio::time::sleep(GATHERING).await;
        let Some(folders) = folders.upgrade() else { return };
        if tokio::task::spawn_blocking(move || folders.lock().have_changed()).await.unwrap_or(false) {
            client.notify(&Changed {});
        }
    }
}

impl Folders {
    fn start(client: Arc<Client>) -> notify::Result<Arc<Mutex<Self>>> {
        let (seen, (wake, woken)) = (Arc::<Mutex<Seen>>::default(), mpsc::channel(1));
        let shared = seen.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let Some(event) = event.ok().filter(|event| !event.kind.is_access()) else { return };
            let Seen { roots, stirred } = &mut *shared.lock();
            // Above a root, only a folder that comes or goes matters.
            let moves = !matches!(event.kind, notify::EventKind::Modify(notify::event::ModifyKind::Metadata(_)));
            let is_near = |root: &&PathBuf| {
                event.paths.iter().any(|path| path.starts_with(root) || (moves && root.starts_with(path)))
            };
            stirred.extend(roots.iter().filter(is_near).cloned());
            if !stirred.is_empty() {
                let _ = wake.try_send(());
            }
        })?;
        let folders = Arc::new(Mutex::new(Self { watcher, seen, present: BTreeSet::new() }));
        tokio::spawn(tell(client, Arc::downgrade(&folders), woken));
        Ok(folders)
    }

    fn add(&mut self, root: PathBuf) {
        let mut seen = self.seen.lock();
        let is_new = seen.roots.len() < MAX_ROOTS && seen.roots.insert(root.clone());
        drop(seen);
        if is_new {
            self.hold(root);
        }
    }

    fn have_changed(&mut self) -> bool {
        let stirred = std::mem::take(&mut self.seen.lock().stirred);
        stirred.into_iter().map(|root| self.hold(root)).filter(|has_skills| *has_skills).count() > 0
    }

    /// Watches a root, and the nearest folder above, which sees it come and go. Returns whether it
    /// is there or has just gone.
    fn hold(&mut self, root: PathBuf) -> bool {
        // A folder that is closed to us has no skills to tell of.
        if let Some(above) = root.ancestors().skip(1).find(|folder| folder.is_dir()) {
            let _ = self.watcher.watch(above, RecursiveMode::NonRecursive);
        }
        if root.is_dir() {
            let _ = self.watcher.watch(&root, RecursiveMode::Recursive);
            self.present.insert(root);
            return true;
        }
        self.present.remove(&root)
    }
}
