use codex_conform::stress::Schedule;
use predicates::prelude::*;
use predicates::str::contains;

use crate::around_the_adapter;
use crate::project::Project;

#[test]
fn random_schedules_keep_every_invariant() {
    Project::new(&[]).conform(&["stress", "--seeds=0..24"]).assert().success();
}

#[test]
fn a_server_that_forgets_is_caught_and_leaves_evidence() {
    let (project, server) = (Project::new(&[]), around_the_adapter(r#"CLAUDE_CODEX_HOME=$(mktemp -d) exec "$0" "$@""#));
    let run = project.conform(&["stress", "--seeds=7", "--evidence=kept", "--command", &server]).assert();
    run.code(1).stdout(contains("it cannot be read").and(contains("play it again with --seeds 7")));
    assert_eq!(project.read("kept/seed-7/schedule.txt"), Schedule::new(7).to_string());
    assert!(project.read("kept/seed-7/traffic.jsonl").contains("turn/start"));
}

#[test]
fn a_claude_that_outlives_its_server_is_caught() {
    // It holds its own input open, and is outside the server's process group.
    let stray = "setsid claude --verbose --input-format=stream-json --output-format=stream-json";
    let server = around_the_adapter(&format!(r#"mkfifo $$; {stray} <>$$ & exec "$0" "$@""#));
    let run = Project::new(&[]).conform(&["stress", "--seeds=7", "--timeout=5", "--command", &server]).assert();
    run.code(1).stdout(contains("waiting for every Claude process to end"));
}

#[test]
fn a_soak_reports_at_intervals() {
    let run = Project::new(&[]).conform(&["stress", "--soak", "--turns=30", "--threads=3"]).assert();
    run.success().stdout(contains("MiB RSS").count(10).and(contains("30 turns")).and(contains("stayed flat")));
}

#[test]
fn what_cannot_be_run_exits_with_2() {
    for (args, expected) in [(&["--seeds=5..5"][..], "A below B"), (&["--soak", "--turns=9"], "at least 500 turns")] {
        Project::new(&[]).conform(&["stress"]).args(args).assert().code(2).stderr(contains(expected));
    }
}
