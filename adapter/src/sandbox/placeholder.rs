//! A name that does not exist cannot be mounted read-only, so an empty folder stands there while
//! commands run. They share it under a lock, since removing it would undo the others' mounts.

use std::fs::{DirBuilder, File, Metadata};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

/// The sticky bit tells a placeholder from a user's own empty folder.
const STICKY: u32 = 0o1000;

pub struct Placeholder {
    path: PathBuf,
    lock: File,
}

impl Placeholder {
    /// Makes sure that something is at `path`. Returns `None` if it is the user's own.
    pub fn hold(path: &Path) -> io::Result<Option<Self>> {
        loop {
            if let Err(error) = DirBuilder::new().mode(STICKY | 0o755).create(path)
                && error.kind() != ErrorKind::AlreadyExists
            {
                return Err(error);
            }
            match Self::join(path) {
                // Its last user removed it meanwhile.
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                outcome => return outcome,
            }
        }
    }

    /// Dropping the result removes a placeholder that nobody else holds.
    pub fn join(path: &Path) -> io::Result<Option<Self>> {
        let found = path.symlink_metadata()?;
        if !found.is_dir() || found.mode() & STICKY == 0 {
            return Ok(None);
        }
        let lock = File::open(path)?;
        lock.lock_shared()?;
        match is_same(&lock.metadata()?, &path.symlink_metadata()?) {
            true => Ok(Some(Self { path: path.into(), lock })),
            false => Err(ErrorKind::NotFound.into()),
        }
    }
}

impl Drop for Placeholder {
    fn drop(&mut self) {
        let is_ours = || io::Result::Ok(is_same(&self.lock.metadata()?, &self.path.symlink_metadata()?));
        // Letting go first means that of two who leave together, one gets the lock.
        if self.lock.unlock().is_ok() && self.lock.try_lock().is_ok() && is_ours().unwrap_or(false) {
            // It stays if someone has put a file in it.
            let _ = std::fs::remove_dir(&self.path);
        }
    }
}

fn is_same(a: &Metadata, b: &Metadata) -> bool {
    (a.dev(), a.ino()) == (b.dev(), b.ino())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_holder_removes_it_and_a_real_folder_stays() {
        let scratch = tempfile::tempdir().unwrap();
        let path = scratch.path().join(".git");
        let (first, second) = (Placeholder::hold(&path).unwrap(), Placeholder::hold(&path).unwrap());
        drop(first);
        assert!(path.is_dir());
        drop(second);
        assert!(!path.exists());

        std::fs::create_dir(&path).unwrap();
        assert!(Placeholder::hold(&path).unwrap().is_none());
        assert!(path.is_dir());
    }
}
