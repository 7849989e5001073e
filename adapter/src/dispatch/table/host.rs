//! Files, processes, fuzzy search and git on the adapter's machine.

use super::Method;
use crate::services::host::process::{ByHandle, ById};
use crate::services::host::{diff_to_remote, exec, fs, fuzzy, process, unique_directory, watch};

pub fn methods() -> Vec<Method> {
    vec![
        Method::served("fs/readFile", fs::read_file),
        Method::served("fs/writeFile", fs::write_file),
        Method::served("fs/createDirectory", fs::create_directory),
        Method::served("fs/createUniqueDirectory", unique_directory::create).experimental(),
        Method::served("fs/getMetadata", fs::get_metadata),
        Method::served("fs/readDirectory", fs::read_directory),
        Method::served("fs/remove", fs::remove),
        Method::served("fs/copy", fs::copy),
        Method::served("fs/watch", watch::watch),
        Method::served("fs/unwatch", watch::unwatch),
        Method::replying("command/exec", exec::exec).experimental_fields(&["permissionProfile"]),
        Method::served("command/exec/write", process::write::<ById>),
        Method::served("command/exec/resize", process::resize::<ById>),
        Method::served("command/exec/terminate", process::kill::<ById>),
        Method::replying("process/spawn", process::spawn).experimental(),
        Method::served("process/writeStdin", process::write::<ByHandle>).experimental(),
        Method::served("process/resizePty", process::resize::<ByHandle>).experimental(),
        Method::served("process/kill", process::kill::<ByHandle>).experimental(),
        Method::served("fuzzyFileSearch", fuzzy::search),
        Method::replying("fuzzyFileSearch/sessionStart", fuzzy::start_session).experimental(),
        Method::served("fuzzyFileSearch/sessionUpdate", fuzzy::update_session).experimental(),
        Method::served("fuzzyFileSearch/sessionStop", fuzzy::stop_session).experimental(),
        Method::served("gitDiffToRemote", diff_to_remote::diff),
    ]
}
