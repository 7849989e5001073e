//! Reads a file that decides what runs and with which credential, so nobody else may have written it.

use std::fs::{File, Metadata};
use std::io::Read;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use nix::libc;

const MAX_BYTES: u64 = 1 << 20;

pub enum Privacy {
    OwnerWrites,
    OwnerOnly,
}

pub fn read(path: &Path, privacy: Privacy) -> Result<String> {
    // Opening a pipe would wait for its writer.
    let file = match File::options().read(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).open(path) {
        Err(_) if path.is_symlink() => bail!("it must not be a symbolic link"),
        opened => opened.context("it cannot be opened")?,
    };
    let before = file.metadata()?;
    ensure!(before.is_file(), "it must be a regular file");
    ensure!(before.uid() == nix::unistd::geteuid().as_raw(), "it must be owned by the user who runs the adapter");
    match privacy {
        Privacy::OwnerWrites => ensure!(before.mode() & 0o022 == 0, "it must not be writable by others (chmod go-w)"),
        Privacy::OwnerOnly => ensure!(before.mode() & 0o777 == 0o600, "it must have mode 0600 (chmod 600)"),
    }
    ensure!(before.len() <= MAX_BYTES, "it is larger than {} MiB", MAX_BYTES >> 20);
    let mut bytes = vec![];
    (&file).take(MAX_BYTES).read_to_end(&mut bytes)?;
    let state = |about: &Metadata| (about.len(), about.ctime(), about.ctime_nsec());
    ensure!(state(&before) == state(&file.metadata()?), "it changed while it was read");
    String::from_utf8(bytes).ok().filter(|text| !text.contains('\0')).context("it must be saved as UTF-8")
}
