//! Codex's instruction files: the user's own, then the project's from its root down.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::sources::read_text;
use super::{Faults, Sources};

const NAMES: [&str; 2] = ["AGENTS.override.md", "AGENTS.md"];
/// Codex's default for `project_doc_max_bytes`, which all of a project's files share.
const MAX_BYTES: usize = 32 << 10;

pub struct Document {
    path: PathBuf,
    text: String,
    /// How much of the text the model gets.
    length: usize,
}

impl Document {
    pub fn read(path: PathBuf, faults: &mut Faults) -> Option<Self> {
        let text = faults.note(read_text(&path))??;
        Some(Self { length: text.len(), text, path })
    }
}

pub fn read(sources: &Sources, faults: &mut Faults) -> Vec<Document> {
    let fallbacks = sources.codex["project_doc_fallback_filenames"].as_array().into_iter().flatten();
    let is_plain_name = |name: &&str| Path::new(name).file_name().is_some_and(|plain| plain == *name);
    let names: Vec<_> =
        NAMES.into_iter().chain(fallbacks.filter_map(|name| name.as_str()).filter(is_plain_name)).collect();
    let first_in = |folder: &Path, names: &[&str], faults: &mut Faults| {
        names.iter().find_map(|name| Document::read(folder.join(name), faults))
    };
    let home = sources.settings.codex_home();
    let mut documents = Vec::from_iter(first_in(&home, &NAMES, faults));
    let limit = sources.codex["project_doc_max_bytes"].as_u64().map_or(MAX_BYTES, |bytes| bytes as usize);
    let mut room = limit;
    for folder in sources.project.folders.iter().filter(|folder| **folder != home) {
        let Some(document) = first_in(folder, &names, faults) else { continue };
        let length = document.text.floor_char_boundary(room);
        room -= length;
        if length < document.text.len() && limit > 0 {
            let file = document.path.display();
            faults.0.push(format!(
                "Claude gets only the first {length} bytes of {file}. Raise `project_doc_max_bytes` for more."
            ));
        }
        documents.push(Document { length, ..document });
    }
    documents
}

pub fn paths(sources: &Sources) -> Vec<PathBuf> {
    let given = read(sources, &mut Faults::default()).into_iter().filter(|document| document.length > 0);
    given.map(|document| document.path).collect()
}

/// A file that repeats an earlier one is left out.
pub fn for_model(documents: &[Document]) -> impl Iterator<Item = String> {
    let mut seen = HashSet::new();
    documents.iter().filter(move |document| document.length > 0 && seen.insert(&document.text)).map(|document| {
        let Document { path, text, length } = document;
        format!("# The user's instructions in {}\n\n{}", path.display(), text[..*length].trim_end())
    })
}

/// Claude Code reads `AGENTS.md` where there is no `CLAUDE.md`, or where that imports it. Many a
/// `CLAUDE.md` is also a link to it, or a copy.
pub fn withheld(documents: &[Document], sources: &Sources) -> Vec<PathBuf> {
    let folders = sources.project.folders.iter().chain([&sources.claude_folder]);
    let is_given = |file: &PathBuf| {
        read_text(file).ok().flatten().is_some_and(|text| documents.iter().any(|document| document.text == text))
    };
    let twins = folders.map(|folder| folder.join("CLAUDE.md")).filter(is_given);
    let overridden =
        sources.project.folders.iter().map(|folder| folder.join("AGENTS.md")).filter(|file| file.is_file());
    let all = documents.iter().map(|document| document.path.clone()).chain(twins).chain(overridden);
    BTreeSet::from_iter(all).into_iter().collect()
}
