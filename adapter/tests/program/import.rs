//! `import` and `sessions`, on transcripts and databases that are written here.

use predicates::str::contains;
use rusqlite::Connection;
use serde_json::{Value, json};

use crate::support::*;

const SESSION: &str = "11111111-1111-4111-8111-111111111111";
const THREAD: &str = "22222222-2222-4222-8222-222222222222";
const FOLDER: &str = ".claude/projects/p";
const STATE: &str = ".codex/claude-codex-adapter/state.sqlite";

/// `uuid` is also the second at which it was written.
fn line(role: &str, uuid: u8, parent: Option<u8>, content: Value, more: Value) -> String {
    let mut line = json!({
        "type": role, "uuid": uuid.to_string(), "parentUuid": parent.map(|parent| parent.to_string()), "cwd": "/my work",
        "sessionId": SESSION, "timestamp": format!("1970-01-01T00:00:{uuid:02}Z"),
        "message": { "id": uuid.to_string(), "content": content },
    });
    line.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    format!("{line}\n")
}

fn said(role: &str, uuid: u8, text: &str) -> String {
    line(role, uuid, (uuid > 1).then(|| uuid - 1), text.into(), Value::Null)
}

fn two_turns() -> String {
    [said("user", 1, "One"), said("assistant", 2, "1"), said("user", 3, "Two"), said("assistant", 4, "2")].concat()
}

fn home_with(transcript: &str) -> Home {
    let home = Home::new();
    home.write(&format!("{FOLDER}/{SESSION}.jsonl"), transcript, 0o600);
    home
}

/// The only chat's turns: each one's status, and its items' texts or types.
fn story(home: &Home) -> Vec<String> {
    let mut server = home.spawn("app-server");
    server.initialize();
    let threads = server.call("thread/list", json!({}))["data"].take();
    assert_eq!(threads.as_array().unwrap().len(), 1);
    let thread = server.call("thread/read", json!({ "threadId": threads[0]["id"], "includeTurns": true }));
    let told = |item: &Value| {
        let fields = [&item["text"], &item["content"][0]["text"], &item["aggregatedOutput"], &item["type"]];
        fields.into_iter().find_map(Value::as_str).unwrap().trim().to_owned()
    };
    let turn = |turn: &Value| {
        let items: Vec<_> = turn["items"].as_array().unwrap().iter().map(told).collect();
        format!("{}: {}", turn["status"].as_str().unwrap(), items.join(", "))
    };
    thread["thread"]["turns"].as_array().unwrap().iter().map(turn).collect()
}

#[test]
fn only_the_conversation_comes_in() {
    let call = |id| json!([{ "type": "tool_use", "id": id, "name": "Bash", "input": { "command": "ls" } }]);
    let result = |id| json!([{ "type": "tool_result", "tool_use_id": id, "content": id }]);
    let lines = [
        said("user", 1, "One"),
        line("assistant", 2, Some(1), call("left"), Value::Null),
        line("assistant", 3, Some(2), call("right"), Value::Null),
        line("user", 4, Some(2), result("left"), Value::Null),
        line("user", 5, Some(3), result("right"), Value::Null),
        said("assistant", 6, "1"),
        line("system", 7, None, Value::Null, json!({ "subtype": "compact_boundary", "logicalParentUuid": "6" })),
        line("user", 8, Some(7), "Summary".into(), json!({ "isCompactSummary": true })),
        line("user", 9, Some(8), "Meta".into(), json!({ "isMeta": true })),
        said("user", 10, "<command-name>/cost</command-name>"),
        said("user", 11, "Two"),
        said("user", 12, "[Request interrupted by user]"),
        said("user", 13, "Three"),
        line("assistant", 14, Some(13), "Overloaded".into(), json!({ "isApiErrorMessage": true })),
        said("user", 15, "Rewound"),
        json!({ "type": "last-prompt", "leafUuid": "14", "explicit": true }).to_string() + "\n",
        line("user", 16, None, "Aside".into(), json!({ "isSidechain": true })),
    ];
    let home = home_with(&lines.concat());
    home.write(
        &format!("{FOLDER}/{THREAD}.jsonl"),
        line("user", 1, None, "Ours".into(), json!({ "entrypoint": "sdk-ts" })),
        0o600,
    );
    home.run("import").success().stderr("");
    assert_eq!(
        story(&home),
        ["completed: One, left, right, 1, contextCompaction", "interrupted: Two", "failed: Three"]
    );
}

#[test]
fn a_bad_line_or_chat_is_named_and_the_rest_come_in() {
    let damaged = two_turns().replace(&said("assistant", 2, "1"), "{\"type\":\"assis\n\n");
    let home = home_with(&format!("\u{feff}{}", damaged.replace('\n', "\r\n")));
    home.write(&format!("{FOLDER}/{THREAD}.jsonl"), two_turns().replace("/my work", ""), 0o600);
    home.write(STATE, "Not a database. ".repeat(100), 0o600);
    let outcome = home.run("import").code(1).stdout(contains("Imported: 1. Imported before: 0. Failed: 2."));
    let outcome = outcome.stderr(contains(format!("{SESSION}.jsonl: line 2 cannot be read")));
    outcome.stderr(contains(format!("{THREAD}.jsonl: it names no working folder"))).stderr(contains(STATE));
    assert_eq!(story(&home), ["interrupted: One", "completed: Two, 2"]);
}

#[test]
fn a_dry_run_changes_nothing_and_two_runs_make_one_chat() {
    let home = home_with(&two_turns());
    home.run("import --dry-run").success().stdout("[1/1] One\nTo import: 1. Imported before: 0. Failed: 0.\n");
    assert!(!home.path(".codex").exists());
    std::thread::scope(|scope| drop([(); 2].map(|()| scope.spawn(|| drop(home.run("import").success())))));
    home.run("import").success().stdout("Imported: 0. Imported before: 1. Failed: 0.\n");
    assert_eq!(story(&home).len(), 2);

    let files = home.path(FOLDER).read_dir().unwrap().map(|file| file.unwrap().path());
    let copies: Vec<_> = files.filter(|file| file.file_stem().unwrap() != SESSION).collect();
    let [copy] = &copies[..] else { panic!("{copies:?}") };
    let command = format!("cd '/my work' && claude --resume {}\n", copy.file_stem().unwrap().display());
    home.run("sessions one").success().stdout(contains(command));
    home.run("sessions two").failure();
}

#[test]
fn a_typescript_chat_comes_from_the_log_and_branches_at_its_turns() {
    let home = home_with(&two_turns());
    let items = |text| json!([{ "type": "userMessage", "id": "a", "content": [{ "type": "text", "text": text }] }, 7]);
    let state = Connection::open(home.place(STATE)).unwrap();
    let (one, two) = (items("First"), items("Second"));
    let fill = format!(
        "PRAGMA journal_mode = WAL;
         CREATE TABLE threads (id, cwd, claude_session_id, ephemeral, sandbox_mode);
         CREATE TABLE turns (id, thread_id, status, started_at, items_json);
         INSERT INTO threads VALUES ('{THREAD}', '/', '{SESSION}', 0, ''), ('title', '/', '', 1, '');
         INSERT INTO turns VALUES ('a', '{THREAD}', 'completed', 1, '{one}'), ('b', '{THREAD}', 'inProgress', 3, '{two}'),
            ('c', 'title', 'completed', 1, '{one}')"
    );
    state.execute_batch(&fill).unwrap();
    let sources = || ["", "-wal", "-shm"].map(|suffix| std::fs::read(home.path(&format!("{STATE}{suffix}"))).unwrap());
    let before = sources();
    home.run("import").success().stderr(contains("an item of turn a cannot be read"));
    assert!(sources() == before);
    assert_eq!(story(&home), ["completed: First", "interrupted: Second"]);

    let mut server = home.spawn("app-server");
    server.initialize();
    server.call("thread/fork", json!({ "threadId": THREAD, "lastTurnId": "a" }));
    let files =
        home.path(FOLDER).read_dir().unwrap().map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    let mut lengths: Vec<_> = files.map(|text| text.lines().count()).collect();
    lengths.sort();
    assert_eq!(lengths, [2, 4, 4]);
}

#[test]
fn half_an_emoji_loses_no_message() {
    let home = home_with(&two_turns().replace("One", r"\ud83d\ud83d\ude00 \\ud83d \ude00"));
    home.run("import").success().stderr("");
    assert_eq!(story(&home)[0], "completed: \u{fffd}\u{1f600} \\ud83d \u{fffd}, 1");
}
