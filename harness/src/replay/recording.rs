//! A recording as it is read from its file, and ways to look ahead in it.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;

use crate::traffic::{self, Direction, Entry, Kind, Message};

const MAX_BYTES: u64 = 64 << 20;

pub struct Recording {
    /// The file's name without its extension, in characters that are safe in a path.
    pub name: String,
    /// Each has its line in the file.
    pub entries: Vec<Entry>,
}

impl Recording {
    pub fn read(path: &Path) -> Result<Self> {
        let (file, mut bytes) = (path.display(), Vec::new());
        std::fs::File::open(path)
            .and_then(|opened| opened.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {file}"))?;
        ensure!(bytes.len() as u64 <= MAX_BYTES, "{file}: a recording may be at most {} MiB", MAX_BYTES >> 20);
        let lines = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).split(|byte| *byte == b'\n');
        let entry = |(text, line): (&[u8], usize)| match serde_json::from_slice(text) {
            Ok(entry) => Ok(Entry { line, ..entry }),
            // The parser's own message may quote the line, and so a secret in it.
            Err(error) if error.is_data() => {
                Err(anyhow!(r#"{file}:{line}: expected {{"conn": NUMBER, "dir": "in"|"out"|"end", "msg": …}}"#))
            }
            Err(error) => Err(anyhow!("{file}:{line}: invalid JSON at column {}", error.column())),
        };
        let entries = lines.zip(1..).filter(|(text, _)| !text.trim_ascii().is_empty()).map(entry);
        let name = plain_name(&path.file_stem().unwrap_or_default().to_string_lossy());
        Ok(Self { name, entries: entries.collect::<Result<_>>()? })
    }
}

/// Text cut down to a short name of letters, digits and `._-` that starts with no dot.
pub fn plain_name(text: &str) -> String {
    let plain = |c: char| if c.is_ascii_alphanumeric() || "._-".contains(c) { c } else { '_' };
    text.trim_start_matches('.').chars().take(60).map(plain).collect()
}

/// The messages of a recording. A place is an index into them.
pub struct Timeline<'a> {
    pub messages: Vec<Message<'a>>,
    /// The place of each request's reply.
    replies: HashMap<usize, usize>,
    /// The places of the messages that name each thread.
    by_thread: HashMap<&'a str, Vec<usize>>,
    /// How the server first described each thread.
    pub threads: HashMap<&'a str, &'a Value>,
}

impl<'a> Timeline<'a> {
    pub fn new(entries: &'a [Entry]) -> Self {
        let messages = traffic::messages(entries);
        let (mut replies, mut by_thread, mut threads) = (HashMap::new(), HashMap::<_, Vec<_>>::new(), HashMap::new());
        for (place, message) in messages.iter().enumerate() {
            replies.extend(message.request.map(|request| (request, place)));
            if let Some(thread) = message.params["threadId"].as_str() {
                by_thread.entry(thread).or_default().push(place);
            }
            let thread = &message.result()["thread"];
            if let Some(id) = thread["id"].as_str() {
                threads.entry(id).or_insert(thread);
            }
        }
        Self { messages, replies, by_thread, threads }
    }

    /// The reply to the request at this place, and the reply's own place.
    pub fn reply(&self, request: usize) -> Option<(usize, Message<'a>)> {
        self.replies.get(&request).map(|place| (*place, self.messages[*place]))
    }

    /// What follows a place, each with its own.
    pub fn after(&self, place: usize) -> impl Iterator<Item = (usize, Message<'a>)> {
        (place + 1..).zip(self.messages[place + 1..].iter().copied())
    }

    /// The same, for the messages that name a thread.
    pub fn of_thread_after(&self, thread: &str, place: usize) -> impl Iterator<Item = (usize, Message<'a>)> {
        let places = self.by_thread.get(thread).map_or(&[][..], Vec::as_slice);
        places[places.partition_point(|other| *other <= place)..].iter().map(|place| (*place, self.messages[*place]))
    }
}

pub fn is_client_request(message: &Message) -> bool {
    (message.entry.dir, message.kind) == (Direction::In, Kind::Request)
}

pub fn is_error(reply: &Message) -> bool {
    reply.entry.msg.get("error").is_some()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn entries(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}
