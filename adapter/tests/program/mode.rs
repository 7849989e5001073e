//! `claude-codex mode`.

use std::net::{TcpListener, TcpStream};

use predicates::prelude::*;
use predicates::str::contains;

use crate::support::*;

const FILE: &str = ".claude-codex/runtime.env";

fn read(home: &Home, name: &str) -> String {
    std::fs::read_to_string(home.path(name)).unwrap()
}

/// A home with a Claude Code, whose bridge's port is free.
fn with_free_port() -> (Home, u16) {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let home = Home::new().with("CLAUDE_CODEX_HTTP_BASE_URL", &format!("http://127.0.0.1:{port}"));
    home.script("bin/claude", r#"echo "claude $*" >&2; read -r line"#);
    (home, port)
}

#[test]
fn it_shows_lists_and_sets_under_either_name() {
    let home = Home::new();
    home.run("mode").success().stdout(contains("route   agent-sdk-sidecar\nmodel   sonnet\n"));
    assert!(home.is_empty());
    run(home.command_of(home.link_adapter("bin/claude-codex-mode"), "ClaudeP opus")).success();
    assert_eq!(
        read(&home, FILE),
        "export CLAUDE_CODEX_RUNTIME_TYPE=claude-p\nexport CLAUDE_CODEX_DEFAULT_MODEL=opus\n"
    );
    assert_eq!(mode(&home.path(FILE)), 0o600);
    home.run("mode list").success().stdout(contains("* claude-p ").and(contains("  mock ")));
    home.run("mode status").code(1).stderr(contains("claude-p was not found"));
    home.run(r#"mode model "it's \$(a) b[1m]""#).success();
    home.run("mode model").success().stdout("it's $(a) b[1m]\n");
    home.run("mode nonsense").code(2);
}

#[test]
fn set_keeps_the_users_bytes_link_and_mode_and_mends_an_invalid_route() {
    let home = Home::new();
    let text = "\u{feff}# mine\r\n\r\nCLAUDE_CODEX_RUNTIME_TYPE=typo # why\r\nKEY='a b'";
    home.write("dotfiles/runtime.env", text, 0o640);
    std::os::unix::fs::symlink("../dotfiles/runtime.env", home.place(FILE)).unwrap();
    home.run("mode set mock haiku").success().stdout(contains("route   mock"));
    let expected = text.replace("typo", "mock") + "\r\nexport CLAUDE_CODEX_DEFAULT_MODEL=haiku\r\n";
    assert_eq!(read(&home, "dotfiles/runtime.env"), expected);
    assert!(home.path(FILE).is_symlink());
    assert_eq!(mode(&home.path(FILE)), 0o640);
}

#[test]
fn set_reports_a_broken_file_and_a_setting_that_wins() {
    let home = Home::new().with("CLAUDE_CODEX_MOCK", "1");
    home.run("mode set sdk").code(1).stderr(contains("CLAUDE_CODEX_MOCK wins"));
    home.write(FILE, "KEY='s3cret", 0o600);
    home.run("mode set sdk").code(1).stderr(contains("line 1: a quote is never closed"));
    assert_eq!(read(&home, FILE), "KEY='s3cret");
}

#[test]
fn logs_shows_the_last_lines_without_credentials() {
    let home = Home::new().with("ANTHROPIC_API_KEY", "sk-ant-1234");
    home.write(".codex/app-server-control/app-server.log", "one\ntwo\nkey sk-ant-1234\n", 0o600);
    home.run("mode logs adapter 2").success().stdout("two\nkey [redacted]\n");
}

#[test]
fn only_start_starts_agentapi_and_it_warns() {
    let (home, port) = with_free_port();
    let home = home.with("CLAUDE_CODEX_AGENTAPI_COMMAND", "~/own-agentapi").with("CLAUDE_CODEX_LOG", "info");
    // Any server that listens will do.
    home.script("own-agentapi", &format!(r#"echo "$*"; exec {ADAPTER} app-server --listen "ws://127.0.0.1:$4""#));
    home.run("mode set agentapi").success().stdout(contains("mode start agentapi"));
    home.run("mode status").code(1).stderr(contains("does not answer"));

    let started = home.run("mode start agentapi opus");
    let (again, status, log) =
        (home.run("mode start agentapi"), home.run("mode status"), home.run("mode logs agentapi"));
    home.run("mode stop").success().stdout(contains("Stopped agentapi."));
    assert!(TcpStream::connect(("127.0.0.1", port)).is_err());
    started.success().stderr(contains("every interface, without authentication"));
    again.code(1).stderr(contains("agentapi is running"));
    status.stdout(contains("started agentapi, pid "));
    log.stdout(contains(home.expand(&format!("server --type=claude --port {port} -- ~/bin/claude --model opus"))));

    home.script("own-agentapi", "echo no terminal; exit 1");
    home.run("mode start agentapi").code(1).stderr(contains("It said:\nno terminal"));
}

#[test]
fn agent_http_runs_in_the_foreground_until_it_is_stopped() {
    let (home, port) = with_free_port();
    let home = home.with("CLAUDE_CODEX_AGENT_HTTP_DIR", "~/channel");
    home.run("mode start agent-http").code(1).stderr(contains("channel/http.ts does not exist"));
    home.write("channel/http.ts", "", 0o644);
    home.script("bin/bun", "");
    let mut bridge = home.spawn("mode start agent-http");
    bridge.log_after("without authentication");
    let arguments = bridge.log_after("claude --mcp-config ");
    assert!(arguments.contains(&format!(r#"channel/http.ts","--port","{port}"]"#)), "{arguments}");
    home.run("mode stop agent-http").success().stdout("Stopped agent-http.\n");
    assert_eq!(bridge.finish(), None);
}
