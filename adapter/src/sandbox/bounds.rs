//! Where a confined command may write, what it may not see, and whether it has a network.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::config::project::repository_folders;
use crate::system::files::{folder_of, resolve};

/// Read-only in each writable root: Codex's four, and what Claude Code would later execute.
const PROTECTED: [&str; 6] = [".git", ".codex", ".agents", ".aws", ".claude", ".mcp.json"];

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Bounds {
    /// Real paths, each after its ancestors. The nearest one above a file decides, and the rest is read-only.
    pub paths: BTreeMap<PathBuf, Access>,
    pub network: Network,
    /// The writable roots and temporary folders, as against the folders that are only pinned.
    #[serde(skip)]
    pub writable: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub enum Access {
    Write,
    Read,
    Hidden,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub enum Network {
    Off,
    On,
    Domains(Domains),
    /// Off, because there are domain rules and nothing to enforce them.
    NoProxy,
}

/// `allow` or `deny`, by domain pattern.
pub type Domains = BTreeMap<String, String>;

impl Bounds {
    pub fn new(roots: &[PathBuf], temporary: &[PathBuf], network: Network) -> Self {
        let named = || roots.iter().chain(temporary).filter(|folder| folder.is_absolute() && folder.exists());
        let real: Vec<_> = named().map(|folder| resolve(folder)).collect();
        // A confined command could have made such a link, to choose what the next one may write.
        let is_planted =
            |link: &Path| link.is_symlink() && real.iter().any(|root| resolve(folder_of(link)).starts_with(root));
        let mut writable: Vec<_> =
            named().filter(|folder| !folder.ancestors().any(is_planted)).map(|folder| resolve(folder)).collect();
        writable.dedup();
        let mut bounds =
            Self { paths: writable.iter().map(|root| (root.clone(), Access::Write)).collect(), network, writable };

        let names_in = |folder: &Path| PROTECTED.map(|name| folder.join(name));
        let in_roots =
            roots.iter().filter(|root| root.is_absolute() && root.is_dir()).flat_map(|root| names_in(&resolve(root)));
        // Temporary folders are shared with other programs, so nothing is made in them. What is empty there
        // is another sandbox's placeholder, and may go at any moment.
        let has_content = |path: &PathBuf| match path.read_dir() {
            Ok(mut entries) => entries.next().is_some(),
            Err(_) => path.metadata().is_ok_and(|file| file.len() > 0),
        };
        let above = real.iter().flat_map(|root| root.ancestors()).flat_map(names_in).filter(has_content);
        for path in in_roots.chain(above) {
            bounds.protect(&path);
            if path.ends_with(".git") {
                repository_folders(&path).iter().for_each(|folder| bounds.protect(folder));
            }
        }
        bounds
    }

    /// `path` must be resolved. Protected names match in any case, as they do on macOS's disks.
    pub fn access(&self, path: &Path) -> Access {
        let folded = |path: &Path| PathBuf::from(path.as_os_str().to_ascii_lowercase());
        let covers = |(entry, access): &(&PathBuf, &Access)| match access {
            Access::Write => path.starts_with(entry),
            Access::Read | Access::Hidden => folded(path).starts_with(folded(entry)),
        };
        let nearest = self.paths.iter().filter(covers).max_by_key(|(entry, _)| entry.components().count());
        nearest.map_or(Access::Read, |(_, access)| *access)
    }

    /// Whether reading this file, or searching this folder, could show something hidden.
    pub fn conceals(&self, path: &Path) -> bool {
        // Each process's environment is in /proc, and its links lead anywhere.
        let mut hidden = self.with(Access::Hidden).chain([Path::new("/proc")]);
        self.access(path) == Access::Hidden
            || path.starts_with("/proc")
            || hidden.any(|secret| secret.starts_with(path))
    }

    pub fn with(&self, wanted: Access) -> impl Iterator<Item = &Path> {
        self.paths.iter().filter(move |(_, access)| **access == wanted).map(|(path, _)| path.as_path())
    }

    /// Makes a path read-only, with whatever it links to, unless it was named as a writable root.
    pub fn protect(&mut self, path: &Path) {
        let itself = resolve(folder_of(path)).join(path.file_name().unwrap_or_default());
        for path in [itself, resolve(path)] {
            // Of a path that is not there yet, the first missing part is held.
            let path = path.ancestors().find(|part| folder_of(part).exists()).unwrap_or(&path);
            if self.access(path) == Access::Write && !self.writable.iter().any(|root| root == path) {
                self.restrict(path, Access::Read);
            }
        }
    }

    pub fn hide(&mut self, path: &Path) {
        if path.exists() {
            self.restrict(&resolve(path), Access::Hidden);
        }
    }

    /// A protected name that a command could replace, since only what a link leads to can be mounted.
    pub fn replaceable_link(&self) -> Option<&Path> {
        self.with(Access::Read).find(|path| cfg!(target_os = "linux") && path.is_symlink())
    }

    /// Also pins the writable folders above it, or a command could move one aside and build a new one.
    fn restrict(&mut self, path: &Path, access: Access) {
        for folder in path.ancestors().skip(1) {
            if self.access(folder) == Access::Write {
                self.paths.insert(folder.into(), Access::Write);
            }
        }
        self.paths.insert(path.into(), access);
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    fn tree(folders: &[&str]) -> (tempfile::TempDir, PathBuf) {
        let scratch = tempfile::tempdir().unwrap();
        let top = resolve(scratch.path());
        folders.iter().for_each(|folder| std::fs::create_dir_all(top.join(folder)).unwrap());
        (scratch, top)
    }

    #[test]
    fn the_nearest_path_decides() {
        let (_scratch, top) = tree(&["work/.codex/notes", "work/store/main/trees/a", "out"]);
        std::fs::write(top.join("work/.git"), "gitdir: store/main/trees/a\r\n").unwrap();
        std::fs::write(top.join("work/store/main/trees/a/commondir"), "../..\n").unwrap();
        let bounds = Bounds::new(&[top.join("work"), top.join("work/.codex/notes")], &[], Network::Off);
        for (path, expected) in [
            ("work/new/file", Access::Write),
            ("work/.github/ci.yml", Access::Write),
            ("work/.codex/notes/a", Access::Write),
            ("work/.codex/config.toml", Access::Read),
            ("work/.CLAUDE/settings.json", Access::Read),
            ("work/.mcp.json", Access::Read),
            ("work/.git", Access::Read),
            ("work/store/main/hooks/pre-commit", Access::Read),
            ("work-other/file", Access::Read),
            ("out/file", Access::Read),
        ] {
            assert_eq!(bounds.access(&top.join(path)), expected, "{path}");
        }
        assert_eq!(bounds.paths.get(&top.join("work/store")), Some(&Access::Write), "it is pinned");
    }

    #[test]
    fn a_link_in_a_writable_folder_cannot_name_a_root() {
        let (_scratch, top) = tree(&["work", "tmp", "elsewhere"]);
        symlink(top.join("elsewhere"), top.join("tmp/cache")).unwrap();
        symlink(top.join("work"), top.join("shortcut")).unwrap();
        let bounds = Bounds::new(&[top.join("shortcut"), top.join("tmp/cache")], &[top.join("tmp")], Network::Off);
        assert_eq!(bounds.writable, [top.join("work"), top.join("tmp")]);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_protected_link_is_reported() {
        let (_scratch, top) = tree(&["work/real"]);
        symlink("real", top.join("work/.claude")).unwrap();
        let bounds = Bounds::new(&[top.join("work")], &[], Network::Off);
        assert_eq!(bounds.replaceable_link(), Some(top.join("work/.claude").as_path()));
        assert_eq!(bounds.access(&top.join("work/real/settings.json")), Access::Read);
    }
}
