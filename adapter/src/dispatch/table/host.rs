//! Files, processes, fuzzy search and git on the adapter's machine.

use super::{Method, NOT_BUILT, refuse};

pub fn methods() -> Vec<Method> {
    let mut methods = vec![];
    methods.extend(refuse(NOT_BUILT, MISSING));
    methods
}

const MISSING: &str = "
    fs/readFile fs/writeFile fs/createDirectory fs/createUniqueDirectory* fs/getMetadata fs/readDirectory fs/remove
    fs/copy fs/watch fs/unwatch command/exec command/exec/write command/exec/terminate command/exec/resize
    process/spawn* process/writeStdin* process/kill* process/resizePty* fuzzyFileSearch
    fuzzyFileSearch/sessionStart* fuzzyFileSearch/sessionUpdate* fuzzyFileSearch/sessionStop* gitDiffToRemote";
