//! How Claude Code is started and cleaned up after. A script stands in for it.

use std::io::{BufRead, BufReader};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::json;

use crate::support::*;

/// The arguments that a turn's Claude Code gets.
fn arguments(home: Home, flags: &str) -> String {
    home.script("bin/claude", r#"echo "$*" >&2; exit 1"#);
    let mut server = home.spawn(&format!("app-server {flags}"));
    server.initialize();
    server.run_turn()["error"]["message"].as_str().unwrap().into()
}

#[test]
fn thinking_is_asked_for_unless_it_is_hidden() {
    let is_asked_for = |home, flags| arguments(home, flags).contains("--thinking-display=summarized");
    assert!(is_asked_for(Home::new(), ""));
    assert!(!is_asked_for(Home::new().with("CLAUDE_CODEX_REASONING_VISIBLE", "0"), ""));
    assert!(!is_asked_for(Home::new(), "-c model_reasoning_summary=none"));
}

#[test]
fn a_flag_wins_over_what_is_saved() {
    let home = Home::new();
    home.write(
        ".codex/claude-codex-adapter/config.json",
        r#"{"model": "haiku", "model_reasoning_effort": "low"}"#,
        0o600,
    );
    assert!(arguments(home, r#"-c 'model="opus-plan"'"#).contains("--model=opusplan --effort=low"));
}

#[test]
fn codexs_compaction_limit_is_not_read_unasked() {
    let home = Home::new();
    home.write(".codex/config.toml", "model_auto_compact_token_limit = 300000", 0o600);
    let mut server = home.spawn("app-server");
    server.initialize();
    assert_eq!(server.call("config/read", json!({}))["config"]["model_auto_compact_token_limit"], json!(null));
}

#[test]
fn a_router_has_a_second_variable() {
    let home = Home::new().with("CLAUDE_ROUTER_DIR", "~/router");
    home.place("router/routed/file");
    let mut server = home.spawn("app-server");
    server.initialize();
    assert_eq!(server.call("model/list", json!({}))["data"][1]["id"], "routed");
}

#[test]
fn a_misspelt_variable_is_pointed_out() {
    let home = Home::new().with("CLAUDE_CODEX_DEFUALT_MODEL", "s3cret").with("CLAUDE_CODEX_NODE", "node");
    let mut server = home.spawn("app-server");
    server.finish();
    let line =
        "CLAUDE_CODEX_DEFUALT_MODEL is not a setting, and has no effect. Did you mean CLAUDE_CODEX_DEFAULT_MODEL?\n";
    assert!(server.log.ends_with(line) && server.log.lines().count() == 1, "{}", server.log);
}

/// A pipe that stand-ins write to.
fn fifo(home: &Home) -> std::fs::File {
    nix::unistd::mkfifo(&home.path("fifo"), nix::sys::stat::Mode::S_IRWXU).unwrap();
    std::fs::File::options().read(true).write(true).open(home.path("fifo")).unwrap()
}

fn next_process(fifo: &std::fs::File) -> Pid {
    Pid::from_raw(BufReader::new(fifo).lines().next().unwrap().unwrap().parse().unwrap())
}

#[test]
fn the_gate_holds_a_launch_until_the_one_before_is_over_or_overdue() {
    for (timeout, is_held) in [("600000", true), ("0", false)] {
        let home = Home::new()
            .with("CLAUDE_CODEX_SDK_LAUNCH_GATE", "1")
            .with("CLAUDE_CODEX_SDK_LAUNCH_GATE_TIMEOUT_MS", timeout);
        let fifo = fifo(&home);
        home.script("bin/claude", "echo $$ > ~/fifo; exec /bin/sleep 600");
        let mut server = home.spawn("app-server");
        server.initialize();
        server.call("thread/start", json!({}));
        let first = next_process(&fifo);
        server.call("thread/start", json!({}));
        if is_held {
            (0..20).for_each(|_| server.assert_served());
            assert_eq!(home.path(RECORDS).read_dir().unwrap().count(), 1);
            kill(first, Signal::SIGKILL).unwrap();
        }
        assert_ne!(next_process(&fifo), first);
    }
}

const RECORDS: &str = ".codex/claude-codex-adapter/processes";

#[test]
fn only_a_dead_adapters_own_process_is_reaped() {
    let home = Home::new().with("CLAUDE_CODEX_LOG", "debug");
    let fifo = fifo(&home);
    // It outlives the signal that Linux sends when its adapter dies.
    home.script("bin/claude", "trap '' TERM; echo $$ > ~/fifo; exec /bin/sleep 60");
    let start = || {
        let mut server = home.spawn("app-server");
        server.initialize();
        server.call("thread/start", json!({}));
        let claude = next_process(&fifo);
        // Its record is written by now.
        server.assert_served();
        (server, claude)
    };
    let reap = || home.spawn("app-server").log_after("looked for orphans ");
    let (mut server, _) = start();
    assert!(reap().ends_with('0'), "a live adapter's process was ended");

    server.signal(Signal::SIGKILL);
    let mut declining = home.command("app-server");
    declining.env("CLAUDE_CODEX_REAP_ORPHANED_CLI", "0");
    let mut declining = Running::new(declining);
    declining.initialize();
    declining.finish();
    assert!(!declining.log.contains("orphan"), "{}", declining.log);
    assert!(reap().ends_with('1'), "the orphan was left running");

    // As if the id had gone to another process since.
    let (mut server, stranger) = start();
    server.signal(Signal::SIGKILL);
    let record = home.path(RECORDS).join(format!("{}-{stranger}.json", server.pid()));
    let text = std::fs::read_to_string(&record).unwrap();
    std::fs::write(&record, text.replace(r#""started":""#, r#""started":"1"#)).unwrap();
    assert!(reap().ends_with('0'), "a stranger was ended");
    kill(stranger, Signal::SIGKILL).unwrap();
}
