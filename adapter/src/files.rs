//! Files that only their owner may read.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::Path;

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Opens a file to read and write. It and its folder are created if need be.
pub fn open_private(path: &Path) -> io::Result<File> {
    create_private_folder(folder_of(path))?;
    OpenOptions::new().read(true).write(true).create(true).truncate(false).mode(0o600).open(path)
}

/// Replaces a file in one step, so that no reader sees half of it.
pub fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    draft(path, content)?.persist(path)?;
    Ok(())
}

/// A temporary file beside `path`, ready to take its place.
pub fn draft(path: &Path, content: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    create_private_folder(folder_of(path))?;
    let mut file = tempfile::NamedTempFile::new_in(folder_of(path))?;
    file.write_all(content)?;
    file.as_file().sync_data()?;
    Ok(file)
}

/// Reads a file that someone else named, so it may be huge, a pipe or a device.
pub fn read_bounded(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let about = path.metadata()?;
    if !about.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if about.len() > limit {
        return Err(io::Error::other(format!("it is larger than {} MiB", limit >> 20)));
    }
    let mut content = Vec::new();
    File::open(path)?.take(limit).read_to_end(&mut content)?;
    Ok(content)
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
