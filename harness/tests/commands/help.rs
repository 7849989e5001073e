//! `--help` and shell completions.

use assert_cmd::Command;
use predicates::str::contains;

use crate::stdout;

fn conform(arguments: &[&str]) -> assert_cmd::assert::Assert {
    Command::new(env!("CARGO_BIN_EXE_codex-conform")).env_clear().args(arguments).assert().success()
}

#[test]
fn every_commands_help() {
    let overview = stdout(conform(&["--help"]));
    let listed = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands = listed.map_while(|line| line.split_whitespace().next()).filter(|command| *command != "help");
    let page = |command| format!("\n$ codex-conform {command} --help\n{}", stdout(conform(&[command, "--help"])));
    let pages: String = commands.map(page).collect();
    insta::assert_snapshot!(format!("{overview}{pages}"));
}

#[test]
fn completions_know_the_commands_flags() {
    for shell in ["bash", "zsh", "fish"] {
        conform(&["completion", shell]).stdout(contains("codex-conform")).stdout(contains("schema-only"));
    }
}
