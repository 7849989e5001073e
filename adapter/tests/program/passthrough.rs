//! Commands that belong to the real Codex.

use predicates::str::contains;

use crate::support::*;

#[test]
fn codex_real_gets_the_arguments_and_the_input_and_gives_the_exit_code() {
    let home = Home::new().with("CODEX_REAL", "~/real/codex");
    home.script("bin/codex", "echo wrong");
    home.script("real/codex", r#"read input; printf '[%s]' "$@" "$input"; exit 7"#);
    let mut command = assert_cmd::Command::from_std(home.command("-c a=1 exec 'two words' '' app-server"));
    command.write_stdin("typed\n").assert().code(7).stdout("[-c][a=1][exec][two words][][app-server][typed]");
}

#[test]
fn a_link_named_codex_leaves_help_and_the_schema_tools_to_codex() {
    let home = Home::new().with("PATH", "~/first:~/real");
    let link = home.link_adapter("first/codex");
    home.script("real/codex", r#"printf 'real %s' "$*""#);
    for line in [
        "",
        "--help",
        "help",
        "doctor --json",
        "completion bash",
        "install",
        "uninstall",
        "app-server generate-ts --out x",
    ] {
        run(home.command_of(&link, line)).success().stdout(format!("real {line}"));
    }
}

#[test]
fn the_search_skips_the_adapter_in_any_form_and_relative_folders() {
    let home = Home::new().with("PATH", "~/link:~/wrapper:project:~/plain:~/real");
    home.link_adapter("link/codex");
    home.script("wrapper/codex", &format!(r#"exec '{ADAPTER}' "$@""#));
    home.script("project/codex", "echo project");
    home.write("plain/codex", "not a program", 0o644);
    home.script("real/codex", "echo real");
    home.run("login").success().stdout("real\n");
}

#[test]
fn the_terminal_client_can_read_the_listeners_token() {
    let home = Home::new();
    home.write(".claude-codex/runtime.env", "CLAUDE_CODEX_WS_TOKEN=0123456789abcdef", 0o600);
    home.script("bin/codex", "echo $CLAUDE_CODEX_WS_TOKEN");
    home.run("--remote ws://127.0.0.1:1 --remote-auth-token-env CLAUDE_CODEX_WS_TOKEN").stdout("0123456789abcdef\n");
}

#[test]
fn without_a_real_codex_it_exits_127_and_says_why() {
    for (codex_real, reason) in [
        ("", "there is no other `codex` on PATH"),
        ("~/bin/codex", "CODEX_REAL leads back to claude-codex"),
        ("~/wrapper", "CODEX_REAL leads back to claude-codex"),
        ("~/missing", "cannot be run"),
    ] {
        let home = Home::new().with("CODEX_REAL", codex_real);
        home.link_adapter("bin/codex");
        home.script("wrapper", &format!(r#"exec '{ADAPTER}' "$@""#));
        home.run("exec hello").code(127).stdout("").stderr(contains(reason));
    }
}
