//! `~/.claude-codex/runtime.env`.

use predicates::prelude::*;
use predicates::str::contains;

use crate::support::*;

const FILE: &str = ".claude-codex/runtime.env";

#[test]
fn it_wins_over_the_environment() {
    let home = Home::new().with("CLAUDE_CODEX_COMPAT_VERSION", "1.0.0").with("CLAUDE_CODEX_VERSION_SUFFIX", "shell");
    home.write(FILE, "# mine\nexport CLAUDE_CODEX_VERSION_SUFFIX=\"file, not $CLAUDE_CODEX_VERSION_SUFFIX\"\n", 0o600);
    home.run("--version").success().stdout("codex-cli 1.0.0 (file, not shell)\n");
}

#[test]
fn another_file_can_be_named() {
    let home = Home::new().with("CLAUDE_CODEX_RUNTIME_ENV", "~/other.env");
    home.write(FILE, "CLAUDE_CODEX_VERSION_SUFFIX=usual", 0o600);
    home.write("other.env", "CLAUDE_CODEX_VERSION_SUFFIX=other", 0o600);
    home.run("--version").success().stdout(contains("(other)"));
}

#[test]
fn a_quoted_tilde_in_a_path_is_the_home() {
    let home = Home::new();
    home.write(FILE, "CODEX_HOME=\"~/elsewhere\"", 0o600);
    assert_eq!(home.spawn("app-server").initialize()["codexHome"], home.expand("~/elsewhere"));
}

#[test]
fn its_variables_reach_claude_code_except_the_listeners_token() {
    let home = Home::new();
    home.write(FILE, "GREETING=hello\nCLAUDE_CODEX_WS_TOKEN=0123456789abcdef", 0o600);
    home.script("bin/claude", r#"echo "$GREETING ${CLAUDE_CODEX_WS_TOKEN:-none}" >&2; exit 1"#);
    let mut server = home.spawn("app-server");
    server.initialize();
    let turn = server.run_turn();
    assert!(turn["error"]["message"].as_str().unwrap().contains("hello none"), "{turn}");
}

#[test]
fn a_fault_is_named_without_quoting_the_file() {
    for (content, reason) in [
        ("A=1\nANTHROPIC_API_KEY=\"s3cret\n", "runtime.env: line 2: a quote is never closed"),
        ("CLAUDE_CODEX_IDLE_EXIT_MS=s3cret", "CLAUDE_CODEX_IDLE_EXIT_MS must be a whole number"),
    ] {
        let home = Home::new();
        home.write(FILE, content, 0o600);
        home.run("app-server").code(1).stdout("").stderr(contains(reason).and(contains("s3cret").not()));
    }
}
