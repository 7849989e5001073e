//! The paths under some roots, packed for quick scans. It can be read while it is being filled.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use ignore::{DirEntry, WalkBuilder, WalkState};
use parking_lot::Mutex;

const BATCH_ENTRIES: usize = 2048;
/// About two million paths. Links can make a small tree all but endless.
const MAX_BATCHES: usize = 1024;

pub struct Index {
    pub roots: Vec<String>,
    batches: Mutex<Vec<Arc<Batch>>>,
}

/// Entries of one root, with their paths end to end.
#[derive(Default)]
pub struct Batch {
    pub root: usize,
    pub entries: Vec<Entry>,
    text: String,
}

pub struct Entry {
    /// Where the batch has its path, which starts below the root.
    path: Range<u32>,
    name_start: u32,
    pub is_folder: bool,
    pub name_letters: Letters,
    pub path_letters: Letters,
}

/// The characters that a text has, whatever their case. It rules out most paths in one step.
#[derive(Clone, Copy)]
pub struct Letters(u64);

impl Letters {
    /// Beyond ASCII, a character may match one that looks like it.
    fn offered_by(text: &str) -> Self {
        if text.is_ascii() { Self::wanted_by(text.bytes()) } else { Self(u64::MAX) }
    }

    pub fn wanted_by(text: impl Iterator<Item = u8>) -> Self {
        // Letters take the upper 32 bits, where both cases meet. Digits and most marks take the lower.
        Self(text.fold(0, |letters, byte| letters | 1 << (byte / 64 % 2 * 32 + byte % 32)))
    }

    pub fn include(self, wanted: Self) -> bool {
        self.0 & wanted.0 == wanted.0
    }
}

impl Entry {
    pub fn length(&self) -> usize {
        self.path.len()
    }
}

impl Batch {
    pub fn path(&self, entry: &Entry) -> &str {
        &self.text[entry.path.start as usize..entry.path.end as usize]
    }

    pub fn name(&self, entry: &Entry) -> &str {
        &self.text[entry.name_start as usize..entry.path.end as usize]
    }

    fn push(&mut self, path: &str, is_folder: bool) {
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let (start, name_letters) = (self.text.len() as u32, Letters::offered_by(name));
        self.text.push_str(path);
        self.entries.push(Entry {
            path: start..self.text.len() as u32,
            name_start: start + folder.len() as u32,
            is_folder,
            name_letters,
            path_letters: Letters(name_letters.0 | Letters::offered_by(folder).0),
        });
    }
}

impl Index {
    pub fn new(roots: Vec<String>) -> Self {
        Self { roots, batches: Mutex::default() }
    }

    pub fn batches(&self) -> Vec<Arc<Batch>> {
        self.batches.lock().clone()
    }

    /// Walks each root, through hidden files and links, but not what ignore files leave out.
    pub fn fill(&self, is_wanted: &(dyn Fn() -> bool + Sync)) {
        for (number, root) in self.roots.iter().enumerate() {
            let as_path = Path::new(root);
            if self.roots[..number].iter().any(|earlier| Path::new(earlier) == as_path) {
                continue;
            }
            // A root within another keeps its files for itself.
            let inner: Vec<_> =
                self.roots.iter().map(Path::new).filter(|other| other.starts_with(root) && *other != as_path).collect();
            WalkBuilder::new(root).hidden(false).follow_links(true).build_parallel().run(|| {
                let mut filler = Filler { index: self, root: number, batch: Batch::default() };
                let inner = &inner;
                Box::new(move |entry| match entry {
                    _ if !is_wanted() => WalkState::Quit,
                    Ok(entry) if inner.contains(&entry.path()) => WalkState::Skip,
                    Ok(entry) => filler.add(&entry),
                    Err(_) => WalkState::Continue,
                })
            });
        }
    }
}

/// One walking thread's share of the index.
struct Filler<'a> {
    index: &'a Index,
    root: usize,
    batch: Batch,
}

impl Filler<'_> {
    fn add(&mut self, entry: &DirEntry) -> WalkState {
        // A path that is not UTF-8 could not be sent.
        if let Some(path) = entry.path().to_str().and_then(|path| path.strip_prefix(&self.index.roots[self.root])) {
            self.batch.push(path.trim_start_matches('/'), entry.file_type().is_some_and(|kind| kind.is_dir()));
        }
        if self.batch.entries.len() == BATCH_ENTRIES && self.hand_in() >= MAX_BATCHES {
            tracing::warn!("a file search left out part of a tree that is too large");
            return WalkState::Quit;
        }
        WalkState::Continue
    }

    /// Returns how many batches the index has.
    fn hand_in(&mut self) -> usize {
        let mut batches = self.index.batches.lock();
        batches.push(Arc::new(Batch { root: self.root, ..std::mem::take(&mut self.batch) }));
        batches.len()
    }
}

impl Drop for Filler<'_> {
    fn drop(&mut self) {
        self.hand_in();
    }
}
