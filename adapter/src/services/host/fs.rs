//! `fs/*`: the client's own access to files. No sandbox applies.

use std::fs::{self, FileType};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::{AbsolutePath, blocking};
use crate::protocol::{Empty, MAX_MESSAGE_BYTES, RpcError, RpcResult};
use crate::services::Call;
use crate::system::files;

/// What fills one message as base64.
const MAX_READ_BYTES: u64 = MAX_MESSAGE_BYTES as u64 / 4 * 3;

#[derive(Deserialize)]
pub struct PathParams {
    path: AbsolutePath,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Content {
    data_base64: String,
}

pub async fn read_file(_: Call, PathParams { path: AbsolutePath(path) }: PathParams) -> RpcResult<Content> {
    blocking(move || {
        if !path.metadata()?.is_file() {
            return Err(not_a_file(&path));
        }
        let content = files::read_bounded(&path, MAX_READ_BYTES).map_err(|error| match error.kind() {
            ErrorKind::Other => RpcError::invalid(format!("cannot read `{}`: {error}", path.display())),
            _ => error.into(),
        })?;
        Ok(Content { data_base64: BASE64_STANDARD.encode(content) })
    })
    .await
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct WriteParams {
    path: AbsolutePath,
    data_base64: String,
}

pub async fn write_file(
    _: Call,
    WriteParams { path: AbsolutePath(path), data_base64 }: WriteParams,
) -> RpcResult<Empty> {
    blocking(move || {
        let content = BASE64_STANDARD
            .decode(data_base64)
            .map_err(|error| RpcError::invalid(format!("fs/writeFile requires valid base64 dataBase64: {error}")))?;
        refuse_special(&path)?;
        fs::write(path, content)?;
        Ok(Empty {})
    })
    .await
}

/// A write to a pipe or a device may never end.
fn refuse_special(path: &Path) -> RpcResult<()> {
    match path.metadata() {
        Ok(about) if !about.is_file() && !about.is_dir() => Err(not_a_file(path)),
        _ => Ok(()),
    }
}

fn not_a_file(path: &Path) -> RpcError {
    RpcError::invalid(format!("path `{}` is not a file", path.display()))
}

#[derive(Deserialize)]
pub struct CreateParams {
    path: AbsolutePath,
    recursive: Option<bool>,
}

pub async fn create_directory(_: Call, params: CreateParams) -> RpcResult<Empty> {
    blocking(move || {
        fs::DirBuilder::new().recursive(params.recursive.unwrap_or(true)).create(params.path.0)?;
        Ok(Empty {})
    })
    .await
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Metadata {
    is_directory: bool,
    is_file: bool,
    is_symlink: bool,
    created_at_ms: u128,
    modified_at_ms: u128,
}

pub async fn get_metadata(_: Call, PathParams { path: AbsolutePath(path) }: PathParams) -> RpcResult<Metadata> {
    let in_ms = |time: io::Result<SystemTime>| {
        time.ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default().as_millis()
    };
    blocking(move || {
        let about = path.metadata()?;
        Ok(Metadata {
            is_directory: about.is_dir(),
            is_file: about.is_file(),
            is_symlink: path.is_symlink(),
            created_at_ms: in_ms(about.created()),
            modified_at_ms: in_ms(about.modified()),
        })
    })
    .await
}

#[derive(Serialize)]
pub struct Listing {
    entries: Vec<Entry>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    file_name: String,
    is_directory: bool,
    is_file: bool,
}

/// A link counts as what it leads to, and is left out if that is nothing.
pub async fn read_directory(_: Call, params: PathParams) -> RpcResult<Listing> {
    blocking(move || {
        let mut entries = vec![];
        for entry in fs::read_dir(params.path.0)? {
            let entry = entry?;
            let follow =
                |kind: FileType| if kind.is_symlink() { Ok(entry.path().metadata()?.file_type()) } else { Ok(kind) };
            if let Ok(kind) = entry.file_type().and_then(follow) {
                let file_name = entry.file_name().to_string_lossy().into_owned();
                entries.push(Entry { file_name, is_directory: kind.is_dir(), is_file: kind.is_file() });
            }
        }
        entries.sort_unstable_by(|a, b| a.file_name.cmp(&b.file_name));
        Ok(Listing { entries })
    })
    .await
}

#[derive(Deserialize)]
pub struct RemoveParams {
    path: AbsolutePath,
    recursive: Option<bool>,
    force: Option<bool>,
}

pub async fn remove(
    _: Call,
    RemoveParams { path: AbsolutePath(path), recursive, force }: RemoveParams,
) -> RpcResult<Empty> {
    blocking(move || {
        match path.symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound && force.unwrap_or(true) => Ok(()),
            Err(error) => Err(error),
            Ok(about) if !about.is_dir() => fs::remove_file(path),
            Ok(_) if recursive.unwrap_or(true) => fs::remove_dir_all(path),
            Ok(_) => fs::remove_dir(path),
        }?;
        Ok(Empty {})
    })
    .await
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CopyParams {
    source_path: AbsolutePath,
    destination_path: AbsolutePath,
    #[serde(default)]
    recursive: bool,
}

pub async fn copy(_: Call, params: CopyParams) -> RpcResult<Empty> {
    let (from, to) = (params.source_path.0, params.destination_path.0);
    let refuse = |reason| Err(RpcError::invalid(format!("fs/copy {reason}")));
    blocking(move || {
        let kind = from.symlink_metadata()?.file_type();
        if kind.is_dir() && !params.recursive {
            return refuse("requires recursive: true when sourcePath is a directory");
        }
        if kind.is_dir() && files::resolve(&to).starts_with(files::resolve(&from)) {
            return refuse("cannot copy a directory to itself or one of its descendants");
        }
        if !kind.is_dir() && !kind.is_file() && !kind.is_symlink() {
            return refuse("only supports regular files, directories, and symlinks");
        }
        copy_entry(&from, &to, kind)?;
        Ok(Empty {})
    })
    .await
}

/// Links are copied as links. Pipes, sockets and devices are passed over.
fn copy_entry(from: &Path, to: &Path, kind: FileType) -> RpcResult<()> {
    if kind.is_symlink() {
        symlink(from.read_link()?, to)?;
    } else if kind.is_dir() {
        // Listed first, so that a copy that a link leads back into its source still ends.
        let entries = fs::read_dir(from)?.collect::<io::Result<Vec<_>>>()?;
        fs::create_dir_all(to)?;
        for entry in entries {
            copy_entry(&entry.path(), &to.join(entry.file_name()), entry.file_type()?)?;
        }
    } else if kind.is_file() {
        let identity = |path: &Path| path.metadata().map(|about| (about.dev(), about.ino()));
        // The copy would empty it.
        if identity(to).ok() == Some(identity(from)?) {
            return Err(RpcError::invalid(format!("fs/copy cannot copy `{}` onto itself", from.display())));
        }
        refuse_special(to)?;
        fs::copy(from, to)?;
    }
    Ok(())
}
