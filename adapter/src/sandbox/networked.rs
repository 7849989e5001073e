//! Whether any confined command has the network now. Every server of one home can tell.

use std::fs::File;
use std::io;
use std::path::Path;

use crate::system::files;

pub const FILE: &str = "networked.lock";

/// A command counts as running for as long as the result lives.
pub fn hold(home: &Path) -> io::Result<File> {
    let lock = files::open_private(&home.join(FILE))?;
    lock.lock_shared()?;
    Ok(lock)
}

pub fn is_any_running(home: &Path) -> bool {
    match File::open(home.join(FILE)) {
        Ok(lock) => lock.try_lock().is_err(),
        Err(error) => error.kind() != io::ErrorKind::NotFound,
    }
}
