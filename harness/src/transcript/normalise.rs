//! Gives ids stable names, and masks times and facts about the machine.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use super::Line;

static UUID: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}").unwrap());

/// Parts of text that vary, with what stands for each.
static MASKS: LazyLock<[(Regex, &str); 7]> = LazyLock::new(|| {
    [
        (r"(\d{4}/\d\d/\d\d/)?rollout-[\dT-]{19}", "<date>/rollout"),
        (r"sha256:[0-9a-f]{64}", "<digest>"),
        (r"resets .* \(UTC\)", "resets <time>"),
        (r"next try is in \d+ s", "next try is in <time>"),
        (r"127\.0\.0\.1:\d+", "<address>"),
        (r"^([^/]+)/\d\S* \(.*;.*\) \S+ (\(.*\))$", "$1/<version> (<system>) <terminal> $2"),
        (r"(expected one of `initialize`), .*", "$1, …"),
    ]
    .map(|(pattern, mask)| (Regex::new(pattern).unwrap(), mask))
});

/// Fields whose value varies, with what stands for it. That there is one still shows.
fn mask_of(key: &str) -> Option<&'static str> {
    match key {
        "cliVersion" => Some("<version>"),
        "serverName" | "platformOs" => Some("<machine>"),
        "agentNickname" | "agent_nickname" => Some("<nickname>"),
        // Codex may or may not have heard of a reply's tokens when its tool ends a goal.
        "tokensUsed" => Some("<tokens>"),
        "process" => Some("<process>"),
        "position" | "firstSeenOrdinal" | "snapshotEnd" | "projectedThroughItemIndex" => Some("<position>"),
        "processId" | "osPid" => Some("<pid>"),
        _ if key == "cursor" || key.ends_with("Cursor") => Some("<cursor>"),
        _ if key == "durationMs" || key == "timeUsedSeconds" || key == "timestamp" || key.ends_with("At") => {
            Some("<time>")
        }
        _ => None,
    }
}

pub fn normalise(lines: &mut [Line], names: &[(String, String)]) {
    let mut ids = Ids::default();
    lines.iter().for_each(|line| ids.learn(&line.body, ""));
    let mut normaliser = Normaliser { ids, names };
    lines.iter_mut().for_each(|line| line.body = normaliser.value(line.body.take()));
}

/// What a placeholder such as `turn2` stands for, or `None` for any other text.
pub fn role_of(text: &str) -> Option<&str> {
    let role = text.trim_end_matches(|c: char| c.is_ascii_digit());
    (role != text && matches!(role, "thread" | "turn" | "item" | "id")).then_some(role)
}

/// Each id's placeholder, such as `turn2`: its role, and the order in which it first appeared.
#[derive(Default)]
struct Ids {
    placeholders: HashMap<String, String>,
    counts: HashMap<&'static str, usize>,
}

impl Ids {
    fn learn(&mut self, value: &Value, key: &str) {
        let id = value.as_str().or(value["id"].as_str());
        let role = match key {
            "thread" | "threadId" => Some("thread"),
            "turn" | "turnId" | "turns" => Some("turn"),
            "item" | "itemId" | "items" => Some("item"),
            _ => None,
        };
        // A scenario's own made-up thread or turn id is clearer as it is.
        if let Some((id, role)) = id.zip(role).filter(|(id, role)| *role == "item" || UUID.is_match(id)) {
            self.name(id, role);
        }
        match value {
            Value::Array(entries) => entries.iter().for_each(|entry| self.learn(entry, key)),
            Value::Object(fields) => sorted(fields).for_each(|(key, field)| self.learn(field, key)),
            _ => {}
        }
    }

    fn name(&mut self, id: &str, role: &'static str) -> String {
        let next = || format!("{role}{}", self.counts.entry(role).and_modify(|count| *count += 1).or_insert(1));
        self.placeholders.entry(id.into()).or_insert_with(next).clone()
    }
}

struct Normaliser<'a> {
    ids: Ids,
    names: &'a [(String, String)],
}

impl Normaliser<'_> {
    fn value(&mut self, value: Value) -> Value {
        match value {
            Value::String(text) => self.text(text).into(),
            Value::Array(entries) => entries.into_iter().map(|entry| self.value(entry)).collect(),
            Value::Object(fields) => {
                // Clients take null and absent alike. The schema checks the times that are required.
                let kept = sorted(&fields).filter(|(key, field)| !field.is_null() && !key.ends_with("AtMs"));
                let normalised = kept.map(|(key, field)| {
                    (self.text(key.clone()), mask_of(key).map_or_else(|| self.value(field.clone()), Into::into))
                });
                let mut fields: serde_json::Map<_, _> = normalised.collect();
                // After a compaction, the size of the context is the server's estimate.
                if fields.get("inputTokens").is_some_and(|count| count == 0) {
                    fields.entry("totalTokens").and_modify(|count| *count = "<estimate>".into());
                }
                // The code that Codex gives a command which it has killed varies between runs.
                let is_killed =
                    fields.get("exitCode").is_some_and(|code| [-1, 137, 143].iter().any(|killed| code == killed));
                if is_killed && fields.get("type").is_some_and(|kind| kind == "commandExecution") {
                    fields.insert("exitCode".into(), "<killed>".into());
                }
                fields.sort_keys();
                fields.into()
            }
            other => other,
        }
    }

    fn text(&mut self, mut text: String) -> String {
        if let Some(placeholder) = self.ids.placeholders.get(&text) {
            return placeholder.clone();
        }
        for (name, value) in self.names {
            // A model's name is also a word, so only paths and addresses are found within text.
            if text == *value || value.contains('/') {
                text = text.replace(value, &format!("${name}"));
            }
        }
        for (pattern, mask) in MASKS.iter() {
            text = pattern.replace_all(&text, *mask).into_owned();
        }
        UUID.replace_all(&text, |found: &Captures| self.ids.name(&found[0], "id")).into_owned()
    }
}

/// Servers may send keys in any order, and the placeholders must not depend on it.
fn sorted(fields: &serde_json::Map<String, Value>) -> impl Iterator<Item = (&String, &Value)> {
    let mut fields: Vec<_> = fields.iter().collect();
    fields.sort_by_key(|(key, _)| *key);
    fields.into_iter()
}
