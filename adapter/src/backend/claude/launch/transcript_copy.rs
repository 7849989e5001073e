//! Brings a chat's transcript to the config folder that its next turn runs from.

use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use uuid::Uuid;

use crate::system::files::{self, folder_of};

/// Ordered by how far it has got: a transcript only grows, whatever its time says.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Copy {
    length: u64,
    modified: SystemTime,
    /// From its config folder.
    place: PathBuf,
    folder: PathBuf,
}

pub fn bring(session: &str, others: &[PathBuf], folder: &Path) -> io::Result<()> {
    let Ok(session) = Uuid::parse_str(session) else { return Ok(()) };
    let name = format!("{session}.jsonl");
    let latest = others.iter().filter(|other| *other != folder).filter_map(|other| latest_in(other, &name)).max();
    let Some(latest) = latest else { return Ok(()) };
    if latest_in(folder, &name).is_some_and(|own| own.modified >= latest.modified || own.length > latest.length) {
        return Ok(());
    }
    let target = folder.join(&latest.place);
    files::create_private_folder(folder_of(&target))?;
    // `copy` keeps the mode, and clones where it can. On macOS that takes a name that is still free.
    let staging = tempfile::tempdir_in(folder_of(&target))?;
    std::fs::copy(latest.folder.join(&latest.place), staging.path().join(&name))?;
    std::fs::rename(staging.path().join(&name), target)
}

fn latest_in(folder: &Path, name: &str) -> Option<Copy> {
    let copy_in = |project: std::fs::DirEntry| {
        let place = Path::new("projects").join(project.file_name()).join(name);
        let about = folder.join(&place).metadata().ok().filter(|about| about.is_file())?;
        Some(Copy { length: about.len(), modified: about.modified().ok()?, place, folder: folder.into() })
    };
    folder.join("projects").read_dir().ok()?.flatten().filter_map(copy_in).max()
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;
    use std::time::Duration;

    use super::*;

    #[test]
    fn only_a_later_state_is_copied_and_it_keeps_its_mode() {
        let session = Uuid::nil().to_string();
        for (own, expected) in [
            (None, "12"),
            (Some(("1", 1)), "12"),
            (Some(("1", 2)), "1"),
            (Some(("123", 1)), "123"),
            (Some(("ab", 3)), "ab"),
        ] {
            let top = tempfile::tempdir().unwrap();
            let file = |folder: &str| top.path().join(format!("{folder}/projects/p/{session}.jsonl"));
            let write = |folder, (text, time): (&str, u64)| {
                files::replace(&file(folder), text.as_bytes()).unwrap();
                let file = files::open_private(&file(folder)).unwrap();
                file.set_permissions(PermissionsExt::from_mode(0o640)).unwrap();
                file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(time)).unwrap();
            };
            write("other", ("12", 2));
            write("touched", ("1", 9));
            own.inspect(|own| write("own", *own));
            bring(&session, &["other", "touched", "own"].map(|name| top.path().join(name)), &top.path().join("own"))
                .unwrap();
            assert_eq!(std::fs::read_to_string(file("own")).unwrap(), expected);
            assert_eq!(file("own").metadata().unwrap().permissions().mode() & 0o777, 0o640);
        }
    }
}
