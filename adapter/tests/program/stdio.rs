//! One message on each line.

use std::io::Write;
use std::process::Stdio;

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::support::*;

const INITIALIZE: &str = r#"{"id":0,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}"#;

fn requests(count: usize) -> String {
    let list = |id| format!("{}\n", json!({ "id": id, "method": "thread/list", "params": {} }));
    format!("{INITIALIZE}\r\n\nnot JSON, and s3cret\n{}", (1..=count).map(list).collect::<String>())
}

/// Fails on a line that is not a message.
fn answered(stdout: &[u8]) -> Vec<u64> {
    let messages = str::from_utf8(stdout).unwrap().lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let replies = messages.filter(|message| message.get("method").is_none());
    let mut ids: Vec<_> = replies.map(|reply| reply.get("result").and(reply["id"].as_u64()).unwrap()).collect();
    ids.sort();
    ids
}

#[test]
fn every_request_is_answered_before_the_exit_and_logs_stay_on_standard_error() {
    let home = Home::new().with("CLAUDE_CODEX_LOG", "trace");
    let mut command = assert_cmd::Command::from_std(home.command("app-server"));
    let output = command.timeout(PATIENCE).write_stdin(requests(1000)).assert().success().get_output().clone();
    assert_eq!(answered(&output.stdout), Vec::from_iter(0..=1000));
    let log = String::from_utf8(output.stderr).unwrap();
    assert!(log.contains("DEBUG") && log.contains("not JSON-RPC") && !log.contains("s3cret"), "{log}");
}

#[test]
fn files_serve_as_input_and_output() {
    let home = Home::new();
    home.write("in", requests(3), 0o600);
    run(home.command_of("/bin/sh", &format!(r#"-c '"$0" app-server < in > out' '{ADAPTER}'"#))).success();
    assert_eq!(answered(&std::fs::read(home.path("out")).unwrap()), [0, 1, 2, 3]);
}

#[test]
fn a_log_that_nobody_reads_stops_nothing() {
    let home = Home::new().with("CLAUDE_CODEX_LOG", "debug");
    home.write("in", requests(3), 0o600);
    let input = std::fs::File::open(home.path("in")).unwrap();
    let output = home.command("app-server").stdin(input).stderr(closed_pipe()).output().unwrap();
    assert_eq!((output.status.code(), answered(&output.stdout)), (Some(0), vec![0, 1, 2, 3]));
}

#[test]
fn an_oversize_message_is_refused_and_the_connection_goes_on() {
    let home = Home::new();
    let mut server = home.spawn("app-server");
    server.initialize();
    server.send_text(&padded_request(MAX_MESSAGE_BYTES + 1));
    server.send_text(&padded_request(MAX_MESSAGE_BYTES));
    let error = json!({ "code": -32600, "message": "Invalid request: a message may be at most 64 MiB" });
    assert_eq!(server.find(|message| message.get("id").is_some()), json!({ "id": null, "error": error }));
    assert_eq!(server.find(|message| message["id"] == "padded")["result"], json!({ "requirements": null }));
}

#[test]
fn a_signal_ends_the_server_cleanly() {
    for signal in [Signal::SIGTERM, Signal::SIGINT] {
        let home = Home::new();
        let mut server = home.spawn("app-server");
        server.initialize();
        assert_eq!(server.signal(signal), Some(0));
    }
}

#[test]
fn a_client_that_closes_its_reading_end_has_left() {
    let home = Home::new();
    let mut server = home.command("app-server").stdin(Stdio::piped()).stdout(closed_pipe()).spawn().unwrap();
    let mut still_open = server.stdin.take().unwrap();
    writeln!(still_open, "{INITIALIZE}").unwrap();
    assert_eq!(server.wait().unwrap().code(), Some(0));
}
