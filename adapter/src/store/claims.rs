//! Which server may write to which thread.
//!
//! A claim is a lock on the byte of one file at the thread's key. The system lifts it when its
//! holder dies, so a turn that is running in the database and unclaimed has lost its server.

use std::collections::HashSet;
use std::fs::File;
use std::path::Path;

use anyhow::Result;
use nix::errno::Errno;
use nix::fcntl::{FcntlArg, fcntl};
use nix::libc;

use super::ThreadKey;
use crate::system::files;

/// No thread has this key.
const SETUP_BYTE: i64 = 0;

pub struct Claims {
    file: File,
    held: HashSet<ThreadKey>,
}

impl Claims {
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self { file: files::open_private(path)?, held: HashSet::new() })
    }

    pub fn is_held(&self, thread: ThreadKey) -> bool {
        self.held.contains(&thread)
    }

    /// Returns false if another server has the thread.
    pub fn take(&mut self, thread: ThreadKey) -> Result<bool> {
        match fcntl(&self.file, FcntlArg::F_SETLK(&byte(thread, libc::F_WRLCK as _))) {
            Err(Errno::EAGAIN | Errno::EACCES) => return Ok(false),
            outcome => outcome?,
        };
        self.held.insert(thread);
        Ok(true)
    }

    pub fn release(&mut self, thread: ThreadKey) -> Result<()> {
        self.held.remove(&thread);
        self.unlock(thread)
    }

    /// SQLite does not wait for a lock when it switches to WAL, so servers take turns to set up.
    pub fn one_server_at_a_time(&self, setup: impl FnOnce() -> Result<()>) -> Result<()> {
        fcntl(&self.file, FcntlArg::F_SETLKW(&byte(SETUP_BYTE, libc::F_WRLCK as _)))?;
        setup().and(self.unlock(SETUP_BYTE))
    }

    fn unlock(&self, offset: i64) -> Result<()> {
        fcntl(&self.file, FcntlArg::F_SETLK(&byte(offset, libc::F_UNLCK as _)))?;
        Ok(())
    }
}

fn byte(offset: i64, lock: libc::c_short) -> libc::flock {
    libc::flock { l_type: lock, l_whence: libc::SEEK_SET as _, l_start: offset, l_len: 1, l_pid: 0 }
}
