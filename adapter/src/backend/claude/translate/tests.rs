//! Snapshots of how recordings of the real Claude Code translate.

use serde::Deserialize;
use serde_json::Value;

use super::*;

#[derive(Deserialize)]
struct Recorded {
    dir: Option<String>,
    #[serde(default)]
    msg: Value,
}

fn translate_recording(name: &str) -> String {
    let path = format!("{}/../harness/recordings/claude-2.1.358/{name}.jsonl", env!("CARGO_MANIFEST_DIR"));
    let fresh = || {
        Translator::new(Style { cwd: "/workspace".into(), wants_json: name == "structured_output", ..Style::default() })
    };
    let (mut translator, mut events) = (fresh(), Events::new());
    for line in std::fs::read_to_string(path).unwrap().lines() {
        let Recorded { dir, msg } = serde_json::from_str(line).unwrap();
        match dir.as_deref() {
            Some("in") if msg["type"] == "user" => translator.sent(msg["uuid"].as_str().unwrap().into(), false),
            Some("out") => translator.translate(serde_json::from_value(msg).unwrap(), &mut events),
            _ => {}
        }
        if let Some(outcome) = translator.ending() {
            events.push_back(Event::Finished(outcome));
            translator = fresh();
        }
    }
    let shown = events
        .iter()
        .filter(|event| !matches!(event, Event::ItemStarted(_) | Event::Checkpoint(_) | Event::Usage { .. }));
    shown.map(|event| serde_json::to_string(event).unwrap().chars().take(400).collect::<String>() + "\n").collect()
}

#[test]
fn recordings_translate() {
    for name in ["api_errors", "bash_results", "file_edits", "interrupt", "steer", "stream_cut", "structured_output"] {
        insta::with_settings!({ filters => vec![("[0-9a-f]{8}-[0-9a-f-]{27}", "ID")], prepend_module_to_snapshot => false }, {
            insta::assert_snapshot!(name, translate_recording(name));
        });
    }
}
