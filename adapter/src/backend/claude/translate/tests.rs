//! Snapshots of how recordings of the real Claude Code translate.

use serde::Deserialize;
use serde_json::{Value, json};

use super::super::conversation::Conversation;
use super::super::tools::{ToolCall, ToolResult};
use super::*;
use crate::protocol::ItemStatus;

#[derive(Deserialize)]
struct Recorded {
    dir: Option<String>,
    #[serde(default)]
    msg: Value,
}

fn translate_recording(name: &str) -> String {
    let path = format!("{}/../harness/recordings/claude-2.1.358/{name}.jsonl", env!("CARGO_MANIFEST_DIR"));
    let style = Style { cwd: "/workspace".into(), wants_json: name == "structured_output", ..Style::default() };
    let mut conversation = Conversation::default();
    conversation.style = style.clone();
    for line in std::fs::read_to_string(path).unwrap().lines() {
        let Recorded { dir, msg } = serde_json::from_str(line).unwrap();
        let turn = conversation.turn.get_or_insert_with(|| Translator::new(style.clone()));
        match dir.as_deref() {
            Some("in") if msg["type"] == "user" => turn.sent(msg["uuid"].as_str().unwrap().into(), false),
            Some("out") => conversation.take_in(serde_json::from_value(msg).unwrap()),
            _ => {}
        }
        if let Some(outcome) = conversation.turn.as_mut().and_then(Translator::ending) {
            conversation.finish(outcome);
        }
    }
    let shown = conversation.events.iter().filter(|event| {
        !matches!(event.innermost(), Event::ItemStarted(_) | Event::Checkpoint(_) | Event::Usage { .. })
    });
    shown.map(|event| serde_json::to_string(event).unwrap().chars().take(400).collect::<String>() + "\n").collect()
}

#[test]
fn recordings_translate() {
    for name in [
        "api_errors",
        "bash_results",
        "compact",
        "file_edits",
        "interrupt",
        "sdk_mcp",
        "steer",
        "stream_cut",
        "structured_output",
        "subagent",
    ] {
        insta::with_settings!({ filters => vec![("[0-9a-f]{8}-[0-9a-f-]{27}", "ID")], prepend_module_to_snapshot => false }, {
            insta::assert_snapshot!(name, translate_recording(name));
        });
    }
}

/// The tools that no scenario calls, since Claude Code offers them only in some set-ups or they need a network.
#[test]
fn rarer_tools_have_their_items() {
    let edits = json!([{ "old_string": "one", "new_string": "1" }, { "old_string": "two", "new_string": "2" }]);
    let calls = [
        ("Grep", json!({ "pattern": "a b", "path": "src" })),
        ("Glob", json!({ "pattern": "*.rs" })),
        ("Monitor", json!({ "command": "tail -f log" })),
        ("MultiEdit", json!({ "file_path": "a.txt", "edits": edits })),
        ("NotebookEdit", json!({ "notebook_path": "a.ipynb", "new_source": "print(1)\n" })),
        ("WebFetch", json!({ "url": "https://example.com" })),
        ("Bash", json!({ "command": ["of", "another", "shape"] })),
    ];
    let item = |(name, input): (&str, Value)| {
        let call = ToolCall { id: name.into(), name: name.into(), input, cwd: "/workspace".into() };
        let result =
            ToolResult { text: "Said.".into(), images: vec![], status: ItemStatus::Completed, detail: &Value::Null };
        serde_json::to_string(&call.finish(call.item(|_| Some("one\ntwo\n".into())), result)).unwrap()
    };
    insta::with_settings!({ prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!("rarer_tools", calls.map(item).join("\n"));
    });
}
