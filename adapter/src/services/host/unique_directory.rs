//! `fs/createUniqueDirectory`: claims a folder that nobody else has. Each step goes from an open
//! folder to the next, so a link that appears on the way cannot lead it elsewhere.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::{Component, Path, PathBuf};

use nix::errno::Errno;
use nix::fcntl::{AT_FDCWD, OFlag, openat};
use nix::sys::stat::{Mode, mkdirat};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::blocking;
use crate::protocol::{RpcError, RpcResult};
use crate::services::Call;
use crate::system::files;

const MAX_NAME_BYTES: usize = 255;
/// Leaves room for a hyphen and a UUID.
const MAX_PREFERRED_NAME_BYTES: usize = 218;
const MAX_SUBDIRECTORIES: usize = 16;
const LAST_NUMBER: u32 = 100;
/// The umask takes from it.
const ANYONE: Mode = Mode::from_bits_truncate(0o777);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Params {
    path: PathBuf,
    resolve_symlinks_through: Option<PathBuf>,
    subdirectories: Option<Vec<String>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Claimed {
    path: PathBuf,
    subdirectories_created: bool,
}

pub async fn create(_: Call, Params { path, resolve_symlinks_through, subdirectories }: Params) -> RpcResult<Claimed> {
    let (through, subdirectories) =
        (resolve_symlinks_through.unwrap_or("/".into()), subdirectories.unwrap_or_default());
    if !is_plain(&path) || !is_plain(&through) {
        return Err(RpcError::invalid("expected an absolute path without parent traversal"));
    }
    let (Some(parent), Some(name)) = (path.parent(), path.file_name().and_then(OsStr::to_str)) else {
        return Err(RpcError::invalid("path must have a parent directory"));
    };
    if name.len() > MAX_PREFERRED_NAME_BYTES {
        let reason = format!("path must end in a directory name of up to {MAX_PREFERRED_NAME_BYTES} bytes");
        return Err(RpcError::invalid(reason));
    }
    let below = parent.strip_prefix(&through);
    let below = below.map_err(|_| RpcError::invalid("path must be below resolveSymlinksThrough"))?;
    check_subdirectories(&subdirectories)?;

    let (below, name) = (below.to_owned(), name.to_owned());
    blocking(move || {
        let parent = files::resolve(&through).join(below);
        let folder = parent.iter().skip(1).try_fold(open(AT_FDCWD, "/".as_ref())?, open_or_create)?;
        let name = claim(&folder, &name)?;
        let claimed = open(&folder, name.as_ref());
        let is_created = |child: &&String| claimed.as_ref().is_ok_and(|at| mkdirat(at, child.as_str(), ANYONE).is_ok());
        let subdirectories_created = subdirectories.iter().filter(is_created).count() == subdirectories.len();
        Ok(Claimed { path: parent.join(name).components().collect(), subdirectories_created })
    })
    .await
}

fn is_plain(path: &Path) -> bool {
    path.is_absolute()
        && !path.as_os_str().as_encoded_bytes().contains(&0)
        && path.components().all(|part| part != Component::ParentDir)
}

fn check_subdirectories(names: &[String]) -> RpcResult<()> {
    let is_name = |name: &&String| {
        !matches!(name.as_str(), "" | "." | "..") && !name.contains(['/', '\0']) && name.len() <= MAX_NAME_BYTES
    };
    if names.len() <= MAX_SUBDIRECTORIES && names.iter().filter(is_name).collect::<HashSet<_>>().len() == names.len() {
        return Ok(());
    }
    Err(RpcError::invalid(format!(
        "subdirectories must contain at most {MAX_SUBDIRECTORIES} distinct directory names of up to {MAX_NAME_BYTES} bytes"
    )))
}

fn open(parent: impl AsFd, name: &OsStr) -> io::Result<OwnedFd> {
    // Passing through a folder needs no right to list it.
    #[cfg(target_os = "linux")]
    let access = OFlag::O_PATH;
    #[cfg(not(target_os = "linux"))]
    let access = OFlag::O_RDONLY;
    Ok(openat(parent, name, access | OFlag::O_DIRECTORY | OFlag::O_NOFOLLOW | OFlag::O_CLOEXEC, Mode::empty())?)
}

fn open_or_create(parent: OwnedFd, name: &OsStr) -> io::Result<OwnedFd> {
    open(&parent, name).or_else(|_| match mkdirat(&parent, name, ANYONE) {
        Ok(()) | Err(Errno::EEXIST) => open(&parent, name),
        Err(error) => Err(error.into()),
    })
}

/// Returns the name that was free.
fn claim(parent: &OwnedFd, preferred: &str) -> io::Result<String> {
    let numbered = (2..=LAST_NUMBER).map(|number| format!("{preferred}-{number}"));
    for name in [preferred.to_owned()].into_iter().chain(numbered).chain([format!("{preferred}-{}", Uuid::new_v4())]) {
        match mkdirat(parent, name.as_str(), ANYONE) {
            Err(Errno::EEXIST) => {}
            created => return Ok(created.map(|()| name)?),
        }
    }
    Err(Errno::EEXIST.into())
}
