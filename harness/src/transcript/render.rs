//! A transcript as text that is short enough to review, and from which nothing is lost.
//!
//! A thread, turn or item that was shown before shows only what changed, with `-key` for a field
//! that is gone. `threadId` and `turnId` show as `@thread1/turn1`.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value};

use super::{Line, role_of};

static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b(thread|turn|item|id)\d+\b").unwrap());

/// Longer text shows its start and its length.
const MAX_TEXT_CHARS: usize = 400;
const MAX_BRIEF_CHARS: usize = 120;

/// Returns one line of text for each line of the transcript.
pub fn render(lines: &[Line]) -> String {
    let has_several_connections = lines.iter().any(|line| line.conn != 1);
    let mut writer = Writer { shown: Some(HashMap::new()) };
    let render_line = |line: &Line| {
        let mut body = line.body.clone();
        let mut take = |key| {
            body.as_object_mut().filter(|fields| fields.get(key).is_some_and(Value::is_string))?.shift_remove(key)
        };
        let [thread, turn] = ["threadId", "turnId"].map(|key| take(key).as_ref().map(flow));
        let mut words = vec![format!(
            "{}{}",
            if has_several_connections { line.conn.to_string() } else { String::new() },
            line.heading()
        )];
        let has_scope = thread.is_some() || turn.is_some();
        words.extend(
            has_scope
                .then(|| format!("@{}{}", thread.unwrap_or_default(), turn.map_or_default(|turn| format!("/{turn}")))),
        );
        let is_said = body.is_null() || (has_scope && body.as_object().is_some_and(Map::is_empty));
        words.extend((!is_said).then(|| writer.value(&body)));
        words.join(" ") + "\n"
    };
    lines.iter().map(render_line).collect()
}

/// A value in YAML's flow style, without needless quotes.
pub fn flow(value: &Value) -> String {
    Writer { shown: None }.value(value)
}

/// A value in a few words, which read the same in every scenario: placeholders lose their numbers.
pub fn brief(value: &Value) -> String {
    let text = PLACEHOLDER.replace_all(&flow(value), "$1#").into_owned();
    abridge(&text, MAX_BRIEF_CHARS, MAX_BRIEF_CHARS / 3).map_or(text.clone(), |(start, rest)| format!("{start}{rest}"))
}

struct Writer {
    /// How each thread, turn and item last looked.
    shown: Option<HashMap<String, Map<String, Value>>>,
}

impl Writer {
    fn value(&mut self, value: &Value) -> String {
        match value {
            Value::String(text) => text_of(text),
            Value::Array(entries) => {
                format!("[{}]", entries.iter().map(|entry| self.value(entry)).collect::<Vec<_>>().join(", "))
            }
            Value::Object(fields) => self.object(fields),
            other => other.to_string(),
        }
    }

    fn object(&mut self, fields: &Map<String, Value>) -> String {
        let id = fields.get("id").and_then(Value::as_str).filter(|id| role_of(id).is_some());
        let before = id
            .zip(self.shown.as_mut())
            .and_then(|(id, shown)| shown.insert(id.into(), fields.clone()))
            .unwrap_or_default();
        let mut changed: Vec<_> =
            fields.iter().filter(|(key, field)| *key == "id" || before.get(*key) != Some(field)).collect();
        changed.sort_by_key(|(key, _)| (*key != "id", *key != "type"));
        let mut parts: Vec<_> =
            changed.into_iter().map(|(key, field)| format!("{}: {}", text_of(key), self.value(field))).collect();
        parts.extend(before.keys().filter(|key| !fields.contains_key(*key)).map(|key| format!("-{key}")));
        format!("{{{}}}", parts.join(", "))
    }
}

/// Keeps the first `shown` characters of text that has more than `limit`. A checksum stands for
/// the rest, so that a change there still shows.
fn abridge(text: &str, limit: usize, shown: usize) -> Option<(&str, String)> {
    text.chars().nth(limit)?;
    let checksum = text.bytes().fold(0u32, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
    Some((&text[..text.char_indices().nth(shown)?.0], format!("… ({} bytes, sum {checksum:x})", text.len())))
}

fn text_of(text: &str) -> String {
    if let Some((start, rest)) = abridge(text, MAX_TEXT_CHARS, MAX_TEXT_CHARS / 4) {
        return format!("{}{rest}", Value::from(start));
    }
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic() || "$<".contains(c))
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "$<>/._-".contains(c))
        && !matches!(text, "true" | "false" | "null");
    if is_plain { text.into() } else { Value::from(text).to_string() }
}
