//! `app-server daemon`.

use std::os::unix::net::UnixListener;

use predicates::str::contains;
use serde_json::{Value, json};

use crate::support::*;

/// A server that a failed test leaves behind goes by its idle exit.
fn daemon(home: &Home, action: &str) -> Value {
    printed(home.run(&format!("app-server daemon {action}")))
}

#[test]
fn it_starts_restarts_and_stops() {
    let home = Home::new();
    let started = daemon(&home, "start");
    let report = |status| {
        json!({
            "status": status, "socketPath": home.socket(), "cliVersion": VERSION, "appServerVersion": VERSION,
            "pid": started["pid"].as_i64().unwrap(),
        })
    };
    assert_eq!(started, report("started"));
    assert_eq!(daemon(&home, "start"), report("alreadyRunning"));
    assert_eq!(daemon(&home, "version"), report("running"));

    let restarted = daemon(&home, "restart");
    assert_eq!(restarted["status"], "restarted");
    assert_ne!(restarted["pid"], started["pid"]);
    connect(home.socket()).assert_served();

    assert_eq!(daemon(&home, "stop")["status"], "stopped");
    assert!(!home.socket().exists());
    assert_eq!(daemon(&home, "stop")["status"], "notRunning");
}

#[test]
fn the_started_server_gets_the_overrides() {
    let home = Home::new();
    printed(home.run("-c mine.a=1 app-server -c mine.b=2 daemon -c mine.c=3 start -c mine.d=4"));
    let config = connect(home.socket()).call("config/read", json!({}))["config"].take();
    daemon(&home, "stop");
    assert_eq!(config["mine"], json!({ "a": 1, "b": 2, "c": 3, "d": 4 }));
}

#[test]
fn version_fails_without_a_server_and_opens_no_state() {
    let home = Home::new();
    home.run("app-server daemon version").code(1).stdout("").stderr(contains("Error: failed to connect to"));
    assert!(home.is_empty());
}

#[test]
fn a_server_started_by_hand_is_asked_for_its_own_version_and_can_be_stopped() {
    let home = Home::new();
    let mut command = home.command("app-server --listen unix://");
    command.env("CLAUDE_CODEX_COMPAT_VERSION", "0.170.0");
    let mut server = Running::new(command);
    server.log_after("listening on ");
    let report = daemon(&home, "version");
    assert_eq!([&report["cliVersion"], &report["appServerVersion"]], [VERSION, "0.170.0"]);
    assert_eq!(daemon(&home, "stop")["status"], "stopped");
    assert_eq!(server.finish(), Some(0));
}

#[test]
fn a_stale_pid_file_gets_no_process_stopped() {
    let home = Home::new();
    let mut bystander = home.spawn("app-server");
    home.write(".codex/app-server-control/app-server-control.sock.pid", bystander.pid().to_string(), 0o600);
    assert_eq!(daemon(&home, "stop")["status"], "notRunning");
    bystander.initialize();
    bystander.assert_served();
}

#[test]
fn another_programs_socket_is_left_alone() {
    let home = Home::new().with("CLAUDE_CODEX_SOCKET_PATH", "~/socket");
    let _silent = UnixListener::bind(home.path("socket")).unwrap();
    home.run("app-server daemon stop").code(1).stdout("").stderr(contains("is not claude-codex"));
    home.run("app-server daemon version").code(1).stdout("").stderr(contains("it does not answer"));
}

#[test]
fn a_start_that_fails_says_why() {
    let home = Home::new().with("CLAUDE_CODEX_SOCKET_PATH", "~/run/notes");
    home.write("run/notes", "mine", 0o600);
    home.run("app-server daemon start").code(1).stdout("").stderr(contains("is not a socket"));
}
