use std::path::{Path, PathBuf};

use codex_conform::replay::{Recording, derive};
use codex_conform::traffic::Entry;
use predicates::prelude::*;
use predicates::str::contains;
use serde_json::{Value, json};

use crate::project::Project;

fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn real(name: &str) -> PathBuf {
    in_checkout(&format!("harness/recordings/codex-0.177.4/{name}.jsonl"))
}

fn names_in(folder: &str) -> Vec<String> {
    let name = |file: std::fs::DirEntry| file.path().file_stem().unwrap().to_str().unwrap().to_owned();
    let mut names: Vec<_> = std::fs::read_dir(in_checkout(folder)).unwrap().map(|file| name(file.unwrap())).collect();
    names.sort();
    names
}

#[test]
fn the_recorded_scenarios_follow_from_their_recordings() {
    let names = names_in("harness/recordings/codex-0.177.4");
    assert_eq!(names, names_in("scenarios/recorded"));
    for name in names {
        let (recording, scenario) = (real(&name), in_checkout(&format!("scenarios/recorded/{name}.yaml")));
        let is_current = derive(&Recording::read(&recording).unwrap(), &[]).unwrap().yaml
            == std::fs::read_to_string(&scenario).unwrap();
        assert!(is_current, "run `codex-conform replay {} --save {}`", recording.display(), scenario.display());
    }
}

#[test]
fn a_byte_order_mark_carriage_returns_and_blank_lines_change_nothing() {
    let project = Project::new(&[]);
    let plain = std::fs::read_to_string(real("python-sdk")).unwrap();
    project.write("python-sdk.jsonl", &format!("\u{feff}{}", plain.replace('\n', "\r\n \r\n\n")));
    let expected = std::fs::read_to_string(in_checkout("scenarios/recorded/python-sdk.yaml")).unwrap();
    project.conform(&["replay", "python-sdk.jsonl", "--print"]).assert().success().stdout(expected);
}

#[test]
fn a_bad_recording_is_named_with_its_line_and_never_quoted() {
    let project = Project::new(&[]);
    let good = r#"{"dir":"in","msg":{"method":"initialized"}}"#;
    for (text, expected) in [
        (format!("{good}\n\n{{\"dir\":\"in\",\"msg\":\"hush"), "bad.jsonl:3: invalid JSON at column"),
        (format!("{good}\n{{\"dir\":\"hush\",\"msg\":1}}"), "bad.jsonl:2: expected {\"conn\""),
        (format!("{{\"dir\":\"in\",\"msg\":{}", "[".repeat(100_000)), "bad.jsonl:1: invalid JSON"),
        (good.into(), "cannot replay bad.jsonl: it has no request that can be replayed"),
        (String::new(), "it has no request"),
        (" ".repeat((64 << 20) + 1), "bad.jsonl: a recording may be at most 64 MiB"),
    ] {
        project.write("bad.jsonl", &text);
        project
            .conform(&["replay", "bad.jsonl"])
            .assert()
            .code(2)
            .stderr(contains(expected).and(contains("hush").not()));
    }
    project.conform(&["replay", "absent.jsonl"]).assert().code(2).stderr(contains("cannot read absent.jsonl"));
}

#[test]
fn a_recording_with_any_message_missing_or_mangled_still_gives_a_scenario() {
    let Recording { name, entries } = Recording::read(&real("python-sdk")).unwrap();
    let derives = |entries: Vec<Entry>| derive(&Recording { name: name.clone(), entries }, &[]).map(drop);
    for index in 0..entries.len() {
        derives([&entries[..index], &entries[index + 1..]].concat()).unwrap();
        for pointer in ["/params", "/params/item", "/params/turn", "/params/threadId", "/result", "/result/thread"] {
            for wrong in [Value::Null, json!("text"), json!([[7]])] {
                if entries[index].msg.pointer(pointer).is_some() {
                    let mut entries = entries.clone();
                    *entries[index].msg.pointer_mut(pointer).unwrap() = wrong;
                    derives(entries).unwrap();
                }
            }
        }
    }
}
