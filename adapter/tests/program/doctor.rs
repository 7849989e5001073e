//! `doctor`, on scripts that stand in for the other programs.

use std::os::unix::net::UnixListener;

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::Value;

use crate::support::*;

const SECRET: &str = "sk-ant-0123456789";
const RUNTIME_ENV: &str = ".claude-codex/runtime.env";

fn put_claude(home: &Home, version: &str, is_logged_in: bool) {
    let status = format!(r#"{{"loggedIn":{is_logged_in},"authMethod":"api_key"}}"#);
    home.script("bin/claude", &format!("[ $1 = auth ] && echo '{status}' || echo '{version} (Claude Code)'"));
}

fn healthy() -> Home {
    let home = Home::new().with("ANTHROPIC_API_KEY", SECRET).with("CLAUDE_CODEX_BWRAP", "~/bwrap");
    home.link_adapter("bin/codex");
    put_claude(&home, "2.1.358", true);
    home.script(".local/bin/codex-before-claude-codex", "echo codex-cli 0.177.4");
    home.script("bwrap", "exit 0");
    home
}

fn set(home: &Home, assignment: &str) {
    home.write(RUNTIME_ENV, assignment, 0o600);
}

/// The checks that have this status.
fn with_status(home: &Home, status: &str, exit_code: i32) -> Vec<Value> {
    let outcome = home.run("doctor --json").code(exit_code).stdout(contains(SECRET).not()).stderr("");
    let report: Value = serde_json::from_slice(&outcome.get_output().stdout).unwrap();
    assert_eq!(report["ok"], exit_code == 0);
    report["checks"].as_array().unwrap().iter().filter(|check| check["status"] == status).cloned().collect()
}

#[test]
fn a_healthy_set_up_passes_and_gets_no_database() {
    let home = healthy();
    let passed = with_status(&home, "ok", 0);
    let names: Vec<_> = passed.iter().map(|check| check["name"].as_str().unwrap()).collect();
    assert_eq!(names.join(" "), "settings variables profiles claude login codex path sandbox database daemon");
    assert!(!home.path(".codex").exists());

    let server = home.listen_on_default_socket();
    connect(home.socket()).call("thread/list", serde_json::json!({}));
    let report = home.run("doctor").success();
    report.stdout(contains(format!("(pid {})", server.pid()))).stdout(contains("threads.sqlite"));
}

#[test]
fn each_fault_fails_its_own_check_with_a_cause_and_a_fix() {
    type Fault = (&'static str, &'static str, fn(&Home));
    let faults: &[Fault] = &[
        ("settings", "line 1", |home| set(home, &format!("KEY='{SECRET}"))),
        ("settings", "CLAUDE_CODEX_IDLE_EXIT_MS must be", |home| set(home, "CLAUDE_CODEX_IDLE_EXIT_MS=soon")),
        ("settings", "CLAUDE_CODEX_PROVIDER must be", |home| set(home, "CLAUDE_CODEX_PROVIDER=other")),
        ("settings", "config.toml", |home| home.write(".codex/config.toml", format!("key = {SECRET}"), 0o600)),
        ("variables", "Did you mean CLAUDE_CODEX_MODELS?", |home| set(home, "CLAUDE_CODEX_MODLES=opus")),
        ("profiles", "missing.json", |home| set(home, "CLAUDE_CODEX_MODEL_PROFILES_FILE=~/missing.json")),
        ("claude", "not found", |home| set(home, "CLAUDE_CODEX_CLI=~/missing")),
        ("claude", "bad [redacted]", |home| home.script("bin/claude", "echo bad $ANTHROPIC_API_KEY >&2; exit 1")),
        ("claude", "older than", |home| put_claude(home, "1.0.0", true)),
        ("login", "not logged in", |home| put_claude(home, "2.1.358", false)),
        ("codex", "CODEX_REAL", |home| set(home, "CODEX_REAL=~/missing")),
        ("path", ".local/bin/codex, which is not the adapter", |home| home.script(".local/bin/codex", "")),
        #[cfg(target_os = "linux")]
        ("sandbox", "no namespaces", |home| home.script("bwrap", "echo no namespaces >&2; exit 1")),
        ("database", "not a database", |home| home.write(".codex/claude-codex-adapter/threads.sqlite", "text", 0o600)),
        ("database", "is not a folder", |home| set(home, "CLAUDE_CODEX_HOME=~/bwrap/below")),
    ];
    for (name, cause, make_fault) in faults {
        let home = healthy();
        make_fault(&home);
        let [failed] = &with_status(&home, "failed", 1)[..] else { panic!("{cause}: not one failure") };
        assert!(failed["name"] == *name && failed["detail"].as_str().unwrap().contains(cause), "{failed}");
        home.run("doctor").code(1).stdout(contains(format!("Fix: {}", failed["fix"].as_str().unwrap())));
    }
}

#[test]
fn another_server_on_the_socket_fails() {
    let home = healthy().with("CLAUDE_CODEX_SOCKET_PATH", "~/socket");
    let _other = UnixListener::bind(home.path("socket")).unwrap();
    assert_eq!(with_status(&home, "failed", 1)[0]["name"], "daemon");
}

#[test]
fn what_chats_can_do_without_is_a_warning() {
    let home = healthy();
    put_claude(&home, "2.1.9", true);
    std::fs::remove_dir_all(home.path(".local")).unwrap();
    let names: Vec<_> = with_status(&home, "warning", 0).iter().map(|check| check["name"].clone()).collect();
    assert_eq!(names, ["claude", "codex"]);
}
