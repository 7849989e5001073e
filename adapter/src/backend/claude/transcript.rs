//! Claude Code's own record of a conversation: one JSON line for each message, only ever appended to.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use uuid::Uuid;

use crate::system::files::folder_of;

#[derive(Deserialize)]
struct Entry {
    uuid: String,
}

/// A session's transcript in each of these config folders that has one.
pub fn copies(folders: impl IntoIterator<Item = impl AsRef<Path>>, session: &str) -> Vec<PathBuf> {
    let Ok(session) = Uuid::parse_str(session) else { return vec![] };
    let projects =
        folders.into_iter().flat_map(|folder| folder.as_ref().join("projects").read_dir()).flatten().flatten();
    projects.map(|project| project.path().join(format!("{session}.jsonl"))).filter(|file| file.is_file()).collect()
}

/// The copy that has got furthest. A transcript only grows, whatever its time says.
pub fn latest(folders: impl IntoIterator<Item = impl AsRef<Path>>, session: &str) -> Option<PathBuf> {
    copies(folders, session).into_iter().max_by_key(|file| file.metadata().map_or(0, |about| about.len()))
}

pub fn delete(folders: impl IntoIterator<Item = impl AsRef<Path>>, session: &str) {
    for file in copies(folders, session) {
        // It may have no side files.
        let _ = std::fs::remove_dir_all(file.with_extension(""));
        std::fs::remove_file(file).unwrap_or_else(|error| tracing::warn!(%error, "cannot delete a transcript"));
    }
}

/// Of these messages, the last that the transcript holds: its place among them, and its line.
pub fn last_of(file: &Path, messages: &[String]) -> Result<Option<(usize, usize)>> {
    let places: std::collections::HashMap<_, _> = messages.iter().zip(0..).collect();
    let mut found = None;
    for (number, line) in BufReader::new(File::open(file)?).split(b'\n').enumerate() {
        let place = serde_json::from_slice(&line?).ok().and_then(|Entry { uuid }| places.get(&uuid).copied());
        // A compaction may repeat a message, and the first copy is the one from before it.
        if place > found.map(|(place, _)| place) {
            found = place.zip(Some(number));
        }
    }
    Ok(found)
}

/// Copies a transcript through one of its lines, as a new session. Claude Code's own way of
/// branching cannot go back past a compaction.
pub fn copy_through(file: &Path, last_line: usize, session: &str) -> Result<String> {
    let new_session = Uuid::new_v4().to_string();
    let [old_name, new_name] = [session, &new_session].map(|session| format!(r#""sessionId":"{session}""#));
    let mut copy = BufWriter::new(tempfile::NamedTempFile::new_in(folder_of(file))?);
    for line in BufReader::new(File::open(file)?).lines().take(last_line + 1) {
        writeln!(copy, "{}", line?.replace(&old_name, &new_name))?;
    }
    copy.into_inner()?.persist(file.with_file_name(format!("{new_session}.jsonl")))?;
    Ok(new_session)
}
