//! Where scenarios and golden files come from: a checkout, or the copies built into the harness.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use include_dir::{Dir, DirEntry, include_dir};

use super::Scenario;

static SCENARIOS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../scenarios");
static GOLDEN: Dir = include_dir!("$CARGO_MANIFEST_DIR/../golden");

#[derive(Clone)]
pub enum Library {
    /// Holds `scenarios/` and `golden/`.
    Folder(PathBuf),
    BuiltIn,
}

impl Library {
    /// The named folder, else the nearest one above that has scenarios and golden files.
    pub fn find(root: Option<PathBuf>) -> Result<Self> {
        if let Some(root) = root {
            ensure!(root.join("scenarios").is_dir(), "{} has no scenarios folder", root.display());
            return Ok(Self::Folder(root));
        }
        let here = std::env::current_dir()?;
        let root = here.ancestors().find(|folder| folder.join("scenarios").is_dir() && folder.join("golden").is_dir());
        Ok(root.map_or(Self::BuiltIn, |root| Self::Folder(root.into())))
    }

    /// The scenarios that any of the filters picks, by id. No filter picks all.
    pub fn scenarios(&self, filters: &[String]) -> Result<Vec<Scenario>> {
        let mut files = Vec::new();
        match self {
            Self::Folder(root) => list_folder(&root.join("scenarios"), Path::new(""), &mut files)?,
            Self::BuiltIn => list_built_in(&SCENARIOS, &mut files),
        }
        let mut ids: Vec<_> = files.iter().filter_map(|file| file.to_str()?.strip_suffix(".yaml")).collect();
        ids.sort_unstable();
        let mut picked = if filters.is_empty() { ids.clone() } else { vec![] };
        for filter in filters {
            let matches = pick(&ids, filter);
            ensure!(!matches.is_empty(), "no scenario matches `{filter}`");
            picked.extend(matches);
        }
        ensure!(!picked.is_empty(), "there are no scenarios");
        ids.retain(|id| picked.contains(id));
        let load = |id: &str| {
            Scenario::parse(id, &self.read("scenarios", &SCENARIOS, &format!("{id}.yaml"))?.unwrap_or_default())
        };
        ids.into_iter().map(load).collect()
    }

    /// A file under `golden/`, if there is one.
    pub fn golden(&self, name: &str) -> Result<Option<String>> {
        let text = self.read("golden", &GOLDEN, name)?;
        Ok(if name.ends_with(".txt") { text.as_deref().map(tidy_transcript) } else { text })
    }

    pub fn write_golden(&self, name: &str, text: &str) -> Result<()> {
        let Self::Folder(root) = self else { bail!("the built-in golden files cannot be rewritten; pass --root") };
        let path = root.join("golden").join(name);
        let folder = path.parent().unwrap_or(root);
        std::fs::create_dir_all(folder)
            .and_then(|()| std::fs::write(&path, text))
            .with_context(|| format!("cannot write {}", path.display()))
    }

    fn read(&self, folder: &str, built_in: &Dir, name: &str) -> Result<Option<String>> {
        let Self::Folder(root) = self else {
            return Ok(built_in.get_file(name).and_then(|file| file.contents_utf8()).map(Into::into));
        };
        let path = root.join(folder).join(name);
        match std::fs::read_to_string(&path) {
            Ok(text) => Ok(Some(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error).with_context(|| format!("cannot read {}", path.display())),
        }
    }
}

/// A transcript has no blank line and no space at the end of one, so those are an editor's doing.
fn tidy_transcript(text: &str) -> String {
    text.split(['\r', '\n'])
        .map(str::trim_ascii_end)
        .filter(|line| !line.is_empty())
        .flat_map(|line| [line, "\n"])
        .collect()
}

/// A filter is an id, or else any part of one. A scenario's path will do for its id.
fn pick<'a>(ids: &[&'a str], filter: &str) -> Vec<&'a str> {
    let filter = filter.trim_start_matches("scenarios/").trim_end_matches(".yaml");
    let is_id = ids.contains(&filter);
    ids.iter().copied().filter(|id| if is_id { *id == filter } else { id.contains(filter) }).collect()
}

fn list_folder(root: &Path, folder: &Path, files: &mut Vec<PathBuf>) -> Result<()> {
    for entry in std::fs::read_dir(root.join(folder))? {
        let path = folder.join(entry?.file_name());
        if root.join(&path).is_dir() { list_folder(root, &path, files)? } else { files.push(path) }
    }
    Ok(())
}

fn list_built_in(folder: &Dir, files: &mut Vec<PathBuf>) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => list_built_in(inner, files),
            DirEntry::File(file) => files.push(file.path().into()),
        }
    }
}
