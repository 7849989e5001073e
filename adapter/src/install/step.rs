//! One change to the file system.

use std::fmt::{self, Display, Formatter};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::PathBuf;

use crate::system::files;

pub enum Step {
    MakeFolder(PathBuf),
    Record { path: PathBuf, receipt: String },
    Rename { from: PathBuf, to: PathBuf },
    Copy { from: PathBuf, to: PathBuf },
    Link { path: PathBuf, target: PathBuf },
    Remove(PathBuf),
    RemoveIfEmpty(PathBuf),
}

impl Step {
    pub fn take(&self) -> io::Result<()> {
        match self {
            Self::MakeFolder(path) => fs::create_dir_all(path),
            Self::Record { path, receipt } => files::replace(path, receipt.as_bytes()),
            Self::Rename { from, to } => fs::rename(from, to),
            // An older copy may be running, and cannot be written to.
            Self::Copy { from, to } => {
                let draft = files::draft(to, &fs::read(from)?)?;
                draft.as_file().set_permissions(from.metadata()?.permissions())?;
                Ok(draft.into_temp_path().persist(to)?)
            }
            Self::Link { path, target } => std::os::unix::fs::symlink(target, path),
            Self::Remove(path) => fs::remove_file(path),
            Self::RemoveIfEmpty(path) => match fs::remove_dir(path) {
                Err(error) if matches!(error.kind(), ErrorKind::DirectoryNotEmpty | ErrorKind::NotADirectory) => Ok(()),
                outcome => outcome,
            },
        }
    }
}

impl Display for Step {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::MakeFolder(path) => write!(out, "create {}", path.display()),
            Self::Record { path, .. } => write!(out, "note in {} what `uninstall` must undo", path.display()),
            Self::Rename { from, to } => write!(out, "rename {} to {}", from.display(), to.display()),
            Self::Copy { to, .. } => write!(out, "copy this program to {}", to.display()),
            Self::Link { path, target } => write!(out, "link {} to {}", path.display(), target.display()),
            Self::Remove(path) => write!(out, "remove {}", path.display()),
            Self::RemoveIfEmpty(path) => write!(out, "remove {}, if it is empty", path.display()),
        }
    }
}
