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

#[test]
fn bash_completes_a_commands_flag() {
    let script = stdout(conform(&["completion", "bash"]));
    let press_tab = "COMP_WORDS=(it run --ble) COMP_CWORD=2; _codex__conform it --ble run; echo $COMPREPLY";
    Command::new("/bin/bash").env_clear().write_stdin(script + press_tab).assert().stdout("--bless\n");
}
