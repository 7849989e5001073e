//! A database that cannot be used gets a clear message, and is never overwritten.

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::support::*;

const DATABASE: &str = ".codex/claude-codex-adapter/threads.sqlite";

fn home() -> Home {
    Home::new().with("CLAUDE_CODEX_MOCK", "1").with("CLAUDE_CODEX_STATE_DB_TIMEOUT_MS", "50")
}

fn served(mut server: Running) -> Running {
    server.initialize();
    server
}

/// Returns why a new thread's turn was refused.
fn refusal(server: &mut Running, text: &str) -> String {
    let thread = server.call("thread/start", json!({}))["thread"]["id"].take();
    let params = json!({ "threadId": thread, "input": [{ "type": "text", "text": text }] });
    server.send_text(&json!({ "id": 1, "method": "turn/start", "params": params }).to_string());
    server.find(|message| message["id"] == 1)["error"]["message"].as_str().expect("it was accepted").into()
}

fn previews(server: &mut Running) -> Vec<Value> {
    let threads = server.call("thread/list", json!({}))["data"].take();
    threads.as_array().unwrap().iter().map(|thread| thread["preview"].clone()).collect()
}

#[test]
fn a_damaged_database_stays_as_it_is() {
    let (home, junk) = (home(), "Not a database. ".repeat(100));
    home.write(DATABASE, &junk, 0o600);
    let reason = refusal(&mut served(home.spawn("app-server")), "Hello");
    assert!(reason.contains(DATABASE) && reason.contains("not a database"), "{reason}");
    assert_eq!(std::fs::read_to_string(home.path(DATABASE)).unwrap(), junk);
}

#[test]
fn a_newer_releases_database_stays_as_it_is() {
    let home = home();
    Connection::open(home.place(DATABASE)).unwrap().pragma_update(None, "user_version", 99).unwrap();
    let before = std::fs::read(home.path(DATABASE)).unwrap();
    let reason = refusal(&mut served(home.spawn("app-server")), "Hello");
    assert!(reason.contains("a newer release"), "{reason}");
    assert_eq!(std::fs::read(home.path(DATABASE)).unwrap(), before);
}

#[test]
fn a_locked_database_refuses_a_turn_until_it_is_free() {
    let home = home();
    let mut server = served(home.spawn("app-server"));
    server.run_turn();
    let other = Connection::open(home.path(DATABASE)).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    let reason = refusal(&mut server, "Lost");
    assert!(reason.contains("database is locked"), "{reason}");
    drop(other);
    assert_eq!(server.run_turn()["status"], "completed");
    assert_eq!(previews(&mut server), ["Hello", "Hello"]);
}

#[test]
fn a_full_disk_refuses_a_turn_and_keeps_the_rest() {
    let home = home();
    // No file may grow past 1,000 blocks of 512 bytes.
    let line = format!(r#"-c 'trap "" XFSZ; ulimit -f 1000; exec "$0" app-server' {ADAPTER}"#);
    let mut server = served(Running::new(home.command_of("/bin/sh", &line)));
    server.run_turn();
    let reason = refusal(&mut server, &"long ".repeat(200_000));
    assert!(reason.contains(DATABASE) && reason.contains("disk"), "{reason}");
    assert_eq!(server.finish(), Some(0));
    assert_eq!(previews(&mut served(home.spawn("app-server"))), ["Hello"]);
}
