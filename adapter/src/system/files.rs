//! Private files, files that users edit, and paths that others name.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io::{self, Read, Seek, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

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
        return Err(io::Error::other(match limit >> 20 {
            0 => format!("it is larger than {} KiB", limit >> 10),
            mebibytes => format!("it is larger than {mebibytes} MiB"),
        }));
    }
    let mut content = Vec::new();
    File::open(path)?.take(limit).read_to_end(&mut content)?;
    Ok(content)
}

/// The end of a log, however long it has grown.
pub fn last_lines(path: &Path, count: usize) -> io::Result<String> {
    const LIMIT: u64 = 4 << 20;
    let (mut file, mut end) = (File::open(path)?, vec![]);
    file.seek(io::SeekFrom::Start(file.metadata()?.len().saturating_sub(LIMIT)))?;
    file.take(LIMIT).read_to_end(&mut end)?;
    let text = String::from_utf8_lossy(&end);
    let lines: Vec<_> = text.lines().collect();
    Ok(lines[lines.len().saturating_sub(count)..].join("\n"))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Reads a file that a user edits, without a byte-order mark and with Unix line ends.
/// Returns `None` if it does not exist.
pub fn read_text(path: &Path) -> io::Result<Option<String>> {
    const LIMIT: u64 = 64 << 20;
    match read_bounded(path, LIMIT) {
        Err(error) if is_absence(&error) => Ok(None),
        bytes => {
            let text = String::from_utf8(bytes?).map_err(|_| io::Error::other("it is not UTF-8"))?;
            Ok(Some(text.trim_start_matches('\u{feff}').replace("\r\n", "\n")))
        }
    }
}

/// A folder's entries with this extension, in order. A folder that does not exist has none.
pub fn in_folder(folder: &Path, extension: &str) -> io::Result<Vec<PathBuf>> {
    let mut paths: Vec<_> = match folder.read_dir() {
        Err(error) if is_absence(&error) => vec![],
        entries => entries?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?,
    };
    paths.retain(|path| path.extension().is_some_and(|found| found == extension));
    paths.sort();
    Ok(paths)
}

fn is_absence(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// Where an absolute path really leads. Unlike `canonicalize`, it also follows a link to a file
/// that is not there yet. It stops in /proc, whose links differ for each process.
pub fn resolve(path: &Path) -> PathBuf {
    /// More than the system follows.
    const MAX_LINKS: usize = 64;
    let parts = |path: &Path| path.iter().rev().map(PathBuf::from).collect::<Vec<_>>();
    let (mut real, mut pending, mut links) = (PathBuf::new(), parts(path), 0);
    while let Some(part) = pending.pop().filter(|_| real != Path::new("/proc")) {
        match part.to_str() {
            Some(".") => {}
            Some("..") => drop(real.pop()),
            _ => real.push(part),
        }
        if let (Ok(target), ..MAX_LINKS) = (real.read_link(), links) {
            real.pop();
            pending.extend(parts(&target));
            links += 1;
        }
    }
    real
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_resolves_as_the_system_would_open_it() {
        let scratch = tempfile::tempdir().unwrap();
        let top = scratch.path().canonicalize().unwrap();
        std::fs::create_dir_all(top.join("a/b")).unwrap();
        for (link, target) in
            [("deep", "a/b"), ("dangling", "/no/such/file"), ("loop", "loop"), ("own", "/proc/self/cwd/../../x")]
        {
            std::os::unix::fs::symlink(target, top.join(link)).unwrap();
        }
        for (path, real) in [
            ("deep/../new", "a/new"),
            ("missing/../deep/./x", "a/b/x"),
            ("dangling", "/no/such/file"),
            ("loop", "loop"),
            ("own", "/proc"),
        ] {
            assert_eq!(resolve(&top.join(path)), top.join(real), "{path}");
        }
    }
}
