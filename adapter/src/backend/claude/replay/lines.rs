//! A transcript's lines. Each message names its parent, so they form a tree: a rewind starts a new branch.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use uuid::Uuid;

use super::super::launch::ENTRYPOINT;
use crate::system::files::folder_of;
use crate::system::surrogates;

#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Any,
    /// Not a session that an adapter began or copied.
    UsersOwn,
}

/// A transcript as it was when it was read, without the lines that cannot be.
#[derive(Default)]
pub struct Transcript {
    pub cwd: Option<PathBuf>,
    pub title: Option<String>,
    pub(super) started_ms: i64,
    file: PathBuf,
    lines: Vec<Line>,
    entries: Vec<Entry>,
    /// The entry that the conversation goes on from.
    leaf: Option<usize>,
}

struct Line {
    text: Vec<u8>,
    /// Where it names its session.
    session: Option<Range<usize>>,
    /// What a copy says in place of the original.
    corrections: Vec<(&'static str, String)>,
}

pub struct Entry {
    pub number: usize,
    pub uuid: String,
    pub kind: Kind,
    pub time_ms: Option<i64>,
    pub is_result: bool,
    pub is_failure: bool,
    pub denial: Option<String>,
    line: usize,
    parent: Option<usize>,
    reply: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    User,
    Assistant,
    Queued,
    Compaction,
    Other,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Outline<'a> {
    r#type: String,
    subtype: Option<String>,
    uuid: Option<String>,
    parent_uuid: Option<String>,
    logical_parent_uuid: Option<String>,
    #[serde(borrow)]
    session_id: Option<&'a RawValue>,
    timestamp: Option<String>,
    cwd: Option<PathBuf>,
    entrypoint: Option<String>,
    is_sidechain: Option<bool>,
    is_meta: Option<bool>,
    is_compact_summary: Option<bool>,
    is_api_error_message: Option<bool>,
    tool_denial_kind: Option<String>,
    #[serde(borrow)]
    message: Option<Part<'a>>,
    #[serde(borrow)]
    attachment: Option<Part<'a>>,
    custom_title: Option<String>,
    ai_title: Option<String>,
    leaf_uuid: Option<String>,
    explicit: Option<IgnoredAny>,
}

/// A message, a block of one, or an attachment.
#[derive(Deserialize)]
struct Part<'a> {
    id: Option<Value>,
    r#type: Option<String>,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
}

impl Outline<'_> {
    fn kind(&self) -> Kind {
        let attached = self.attachment.as_ref().and_then(|attachment| attachment.r#type.as_deref());
        match (self.r#type.as_str(), self.subtype.as_deref().or(attached)) {
            _ if self.is_meta == Some(true) || self.is_compact_summary == Some(true) => Kind::Other,
            ("user", _) => Kind::User,
            ("assistant", _) => Kind::Assistant,
            ("attachment", Some("queued_command")) => Kind::Queued,
            ("system", Some("compact_boundary")) => Kind::Compaction,
            _ => Kind::Other,
        }
    }

    fn is_result(&self) -> bool {
        let content = self.message.as_ref().and_then(|message| message.content).filter(|_| self.r#type == "user");
        let blocks: Option<Vec<Part>> = content.and_then(|content| serde_json::from_str(content.get()).ok());
        blocks.into_iter().flatten().any(|block| block.r#type.as_deref() == Some("tool_result"))
    }
}

impl Transcript {
    /// Returns `None` if it is not wanted. A line that cannot be read is added to `skipped`.
    pub fn read(file: &Path, wanted: Wanted, skipped: &mut Vec<String>) -> Result<Option<Self>> {
        let (mut transcript, mut places) = (Self { file: file.into(), ..Self::default() }, HashMap::new());
        let (mut generated_title, mut has_gap) = (None, false);
        for (text, number) in BufReader::with_capacity(64 << 10, File::open(file)?).split(b'\n').zip(1..) {
            let text = text?;
            let text = String::from_utf8_lossy(&text);
            let text = surrogates::mend(text.trim_start_matches('\u{feff}').trim_ascii());
            let outline = serde_json::from_str::<Outline>(&text).ok();
            let Some(mut outline) = outline else {
                skipped.extend((!text.is_empty()).then(|| format!("line {number} cannot be read")));
                has_gap |= !text.is_empty();
                continue;
            };
            let session = outline.session_id.and_then(|name| text.substr_range(name.get())).map(Into::into);
            let mut line = Line { text: text.as_bytes().into(), session, corrections: vec![] };
            transcript.title = outline.custom_title.take().or(transcript.title);
            generated_title = outline.ai_title.take().or(generated_title);
            if outline.r#type == "last-prompt" && outline.explicit.is_some() {
                transcript.leaf = outline.leaf_uuid.as_ref().and_then(|leaf| places.get(leaf).copied());
            }
            if let Some(uuid) = outline.uuid.take().filter(|_| outline.is_sidechain != Some(true)) {
                if transcript.entries.is_empty() {
                    if wanted == Wanted::UsersOwn && outline.entrypoint.as_deref() == Some(ENTRYPOINT) {
                        return Ok(None);
                    }
                    line.corrections.push(("entrypoint", ENTRYPOINT.into()));
                }
                let named = outline.parent_uuid.as_ref().or(outline.logical_parent_uuid.as_ref());
                let mut parent = named.and_then(|parent| places.get(parent).copied());
                // A lost line must not cut off all that came before it, for us or for Claude.
                if let (Some(_), None, Some(last)) = (named, parent, transcript.leaf) {
                    parent = Some(last);
                    let is_mended = has_gap && outline.parent_uuid.is_some();
                    line.corrections.extend(is_mended.then(|| ("parentUuid", transcript.entries[last].uuid.clone())));
                }
                places.insert(uuid.clone(), transcript.entries.len());
                transcript.add(number, uuid, parent, outline);
            }
            transcript.lines.push(line);
        }
        transcript.title = transcript.title.or(generated_title);
        transcript.started_ms = transcript.entries.iter().find_map(|entry| entry.time_ms).unwrap_or_default();
        Ok(Some(transcript))
    }

    fn add(&mut self, number: usize, uuid: String, parent: Option<usize>, outline: Outline) {
        let (kind, is_result) = (outline.kind(), outline.is_result());
        self.cwd = self.cwd.take().or(outline.cwd.filter(|cwd| cwd.is_absolute()));
        self.leaf = Some(self.entries.len());
        self.entries.push(Entry {
            number,
            uuid,
            kind,
            time_ms: outline.timestamp.and_then(|time| time.parse().ok()).map(jiff::Timestamp::as_millisecond),
            is_result,
            is_failure: outline.is_api_error_message == Some(true),
            denial: outline.tool_denial_kind,
            line: self.lines.len(),
            parent,
            reply: outline.message.and_then(|message| message.id?.as_str().map(Into::into)),
        });
    }

    /// Oldest first, each with its line.
    pub(super) fn live_branch(&self) -> impl Iterator<Item = (&Entry, &[u8])> {
        let mut is_live = vec![false; self.entries.len()];
        std::iter::successors(self.leaf, |place| self.entries[*place].parent).for_each(|place| is_live[place] = true);
        // Calls that run side by side, and their results, hang off the branch.
        for (place, entry) in self.entries.iter().enumerate() {
            let belongs =
                |parent: usize| entry.is_result || entry.reply.is_some() && entry.reply == self.entries[parent].reply;
            is_live[place] |= entry.parent.is_some_and(|parent| is_live[parent] && belongs(parent));
        }
        // A compaction may repeat a message.
        let mut seen = HashSet::new();
        let live =
            self.entries.iter().zip(is_live).filter(move |(entry, is_live)| *is_live && seen.insert(&entry.uuid));
        live.map(|(entry, _)| (entry, self.lines[entry.line].text.as_slice()))
    }

    /// Writes it beside the original as a new session, which it names. The copy passes for the adapter's own,
    /// so no import takes it or a fork of it.
    pub fn copy(&self) -> Result<String> {
        let session = Uuid::new_v4().to_string();
        let name = format!("\"{session}\"");
        let mut copy = BufWriter::with_capacity(64 << 10, tempfile::NamedTempFile::new_in(folder_of(&self.file))?);
        for Line { text, session, corrections } in &self.lines {
            let mut text = match session {
                Some(old) => [&text[..old.start], name.as_bytes(), &text[old.end..]].concat(),
                None => text.clone(),
            };
            if !corrections.is_empty() {
                let mut fields: Map<String, Value> = serde_json::from_slice(&text)?;
                fields.extend(corrections.iter().map(|(field, value)| (field.to_string(), value.as_str().into())));
                text = serde_json::to_vec(&fields)?;
            }
            text.push(b'\n');
            copy.write_all(&text)?;
        }
        copy.into_inner()?.persist(self.file.with_file_name(format!("{session}.jsonl")))?;
        Ok(session)
    }
}
