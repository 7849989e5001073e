use assert_cmd::Command;
use codex_conform::stack::programs;
use predicates::prelude::*;
use predicates::str::contains;

use crate::project::Project;
use crate::{PING, TURN, stdout};

#[test]
fn a_scenario_fails_until_it_is_blessed() {
    let project = Project::new(&[("ping", PING)]);
    project.conform(&["run"]).assert().code(1).stdout(contains("there is no golden/ping.txt"));
    project.conform(&["run", "--bless"]).assert().code(0).stdout(contains("BLESS ping [mock]"));
    project.conform(&["run"]).assert().code(0).stdout(contains("PASS ping [mock]").and(contains("1 passed, 0 failed")));
}

#[test]
fn a_silent_server_times_out_naming_what_was_awaited() {
    let project = Project::new(&[("ping", PING)]);
    for (transport, awaited) in [("stdio", "the reply to initialize"), ("unix", "the server to listen")] {
        let mut run = project.conform(&["run", "--command", "sh -c 'exec sleep 600'", "--timeout", "0.1"]);
        let expected = format!("scenarios/ping.yaml:3 [mock] step:\n  timed out after 100ms waiting for {awaited}");
        run.args(["--transport", transport]).assert().code(1).stdout(contains(expected));
    }
}

#[test]
fn a_server_that_dies_shows_its_last_words() {
    let project = Project::new(&[("ping", PING)]);
    let run = project.conform(&["run", "--command", "sh -c 'echo out of fuel >&2'"]).assert();
    run.code(1).stdout(contains("the server closed the connection").and(contains("stderr: out of fuel")));
}

#[test]
fn what_cannot_be_run_exits_with_2() {
    let project = Project::new(&[("ping", PING), ("typo", "about: A typo.\nsteps:\n  - thread\n  - trun: Hello\n")]);
    let cases: [(&[_], _); 8] = [
        (&["typo"], "scenarios/typo.yaml:4: unknown variant `trun`"),
        (&["ping", "absent"], "no scenario matches `absent`"),
        (&["ping", "--command", "no-such-server"], "the program `no-such-server` was not found"),
        (&["ping", "--target", "codex"], "is not installed; run `codex-conform fetch`"),
        (&["ping", "--target", "claude"], "is not installed; run `codex-conform fetch`"),
        (&["ping", "--shard", "2/2"], "shard 2/2 has no scenario"),
        (&["ping", "--shard", "0/2"], "expected i/n"),
        (&["--root", "golden"], "golden has no scenarios folder"),
    ];
    for (args, expected) in cases {
        let mut run = project.conform(&["run"]);
        run.args(args).env("CODEX_CONFORM_CACHE", "empty").assert().code(2).stderr(contains(expected));
    }
}

#[test]
fn shards_partition_the_scenarios() {
    let ids = ["a", "b/a", "b/b", "c", "d"];
    let project = Project::blessed(&ids.map(|id| (id, PING)));
    let shares = ["1/3", "2/3", "3/3"].map(|shard| {
        let output = stdout(project.conform(&["run", "--shard", shard]).assert().success());
        output.lines().filter_map(|line| Some(line.strip_prefix(" PASS ")?.split(' ').next()?.to_owned())).collect()
    });
    assert_eq!(shares.each_ref().map(Vec::<String>::len), [2, 2, 1]);
    let mut played = shares.concat();
    played.sort();
    assert_eq!(played, ids);
}

#[test]
fn installed_elsewhere_it_has_its_scenarios_and_golden_files() {
    let folder = tempfile::tempdir().unwrap();
    // Another process copies, since a file that this one had open for writing could be busy when it is run.
    let programs = ["codex-conform", "mock-claude", "claude-codex"].map(|name| programs::ours(name).unwrap());
    Command::new("cp").args(programs).arg(folder.path()).assert().success();
    let mut run = Command::new(folder.path().join("codex-conform"));
    run.args(["run", "turn/text"]).current_dir(&folder).assert().success().stdout(contains("PASS turn/text"));
}

#[test]
fn line_endings_a_byte_order_mark_and_blank_lines_change_nothing() {
    let project = Project::blessed(&[("turn", TURN)]);
    let as_on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    project.write("golden/turn.txt", as_on_windows(&project.read("golden/turn.txt").replace('\n', " \n\n")).trim_end());
    for text in [as_on_windows(TURN), format!("\n{}", TURN.replace('\n', "\n\n")), TURN.trim_end().into()] {
        project.write("scenarios/turn.yaml", &text);
        project.conform(&["run"]).assert().success();
    }
}
