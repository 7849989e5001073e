//! Edits as diffs: each call's, the whole turn's, and that of a call that is still being written.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;
use sha1::{Digest, Sha1};
use similar::TextDiff;

use crate::protocol::{ChangeKind, FileChange, ItemBody, ItemStatus};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Edit {
    old_string: String,
    new_string: String,
    replace_all: bool,
}

pub fn applied(before: Option<String>, edits: &[Edit], path: PathBuf) -> ItemBody {
    // Claude Code matches across line endings.
    let before = before.map(|text| text.replace("\r\n", "\n"));
    let apply = |text: String, Edit { old_string, new_string, replace_all }: &Edit| {
        text.contains(old_string)
            .then(|| text.replacen(old_string, new_string, if *replace_all { usize::MAX } else { 1 }))
    };
    match edits.iter().try_fold(before.clone().unwrap_or_default(), apply) {
        Some(after) => file_change(before.as_deref(), &after, path),
        None => {
            let joined = |side: fn(&Edit) -> &str| edits.iter().map(side).collect::<Vec<_>>().join("\n");
            file_change(Some(&joined(|edit| &edit.old_string)), &joined(|edit| &edit.new_string), path)
        }
    }
}

pub fn file_change(before: Option<&str>, after: &str, path: PathBuf) -> ItemBody {
    let (kind, diff) = match before {
        None => (ChangeKind::Add, after.to_owned()),
        Some(before) => (ChangeKind::Update { move_path: () }, hunks(before, after, 1)),
    };
    ItemBody::FileChange { changes: vec![FileChange { path, kind, diff }], status: ItemStatus::InProgress }
}

fn hunks(before: &str, after: &str, context: usize) -> String {
    let diff = TextDiff::configure().timeout(Duration::from_millis(100)).diff_lines(before, after);
    diff.unified_diff().context_radius(context).to_string()
}

/// Each edited file's text from before the turn, and its diff since then.
#[derive(Default)]
pub struct TurnDiff(BTreeMap<PathBuf, (Option<String>, String)>);

impl TurnDiff {
    /// Returns the whole turn's diff, in git's form.
    pub fn add(&mut self, path: &Path, before: Option<String>, after: &str, cwd: &Path) -> String {
        let (original, diff) = self.0.entry(path.into()).or_insert((before, String::new()));
        let name = path.strip_prefix(cwd).unwrap_or(path).display();
        let (mode, old_blob, from) = match original {
            Some(text) => ("", blob_id(text), format!("a/{name}")),
            None => ("new file mode 100644\n", "0".repeat(40), "/dev/null".into()),
        };
        *diff = match original.as_deref() == Some(after) {
            true => String::new(),
            false => format!(
                "diff --git a/{name} b/{name}\n{mode}index {old_blob}..{}\n--- {from}\n+++ b/{name}\n{}",
                blob_id(after),
                hunks(original.as_deref().unwrap_or_default(), after, 3)
            ),
        };
        self.0.values().map(|(_, diff)| diff.as_str()).collect()
    }
}

/// With these, `git apply --3way` can undo a turn.
fn blob_id(text: &str) -> String {
    hex::encode(Sha1::new().chain_update(format!("blob {}\0", text.len())).chain_update(text).finalize())
}

/// The input so far of a call that is still being written, once it has named its file.
pub fn partial_input(json: &str) -> Option<Value> {
    /// The longest thing that a cut can fall in: a pair of `\u` escapes.
    const MAX_CUT_BYTES: usize = 12;
    let closed = |cut| serde_json::from_str(&format!("{}\"}}", json.get(..json.len().checked_sub(cut)?)?)).ok();
    let input: Value = (0..MAX_CUT_BYTES).find_map(closed)?;
    let is_past_path = input.as_object()?.keys().next_back()? != "file_path";
    (input["file_path"].is_string() && is_past_path).then_some(input)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_half_written_call_reads_as_far_as_it_goes() {
        assert_eq!(partial_input(r#"{"file_path":"/a/lon"#), None);
        let input = partial_input(r#"{"file_path":"/a","content":"one\ntwo\ud83d\ud"#).unwrap();
        assert_eq!(input["content"], "one\ntwo");
    }

    #[test]
    fn fuzzed_input_reads_as_a_start_of_itself() {
        for content in crate::testing::fuzz::texts(&["text"]) {
            let json = serde_json::json!({ "file_path": "/a", "content": content }).to_string();
            for input in json.char_indices().filter_map(|(cut, _)| partial_input(&json[..cut])) {
                assert!(content.starts_with(input["content"].as_str().unwrap()), "{json}");
            }
        }
    }
}
