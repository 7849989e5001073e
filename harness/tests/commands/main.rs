//! The commands of `codex-conform`, as a user runs them.

mod compat;
mod coverage;
mod fetch;
mod mock_replay;
#[path = "../project/mod.rs"]
mod project;
mod reports;
mod run;

use serde_json::Value;

fn stdout(run: assert_cmd::assert::Assert) -> String {
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

fn json_output(run: assert_cmd::assert::Assert) -> Value {
    serde_json::from_str(&stdout(run)).unwrap()
}

/// The shortest scenario.
const PING: &str = "about: One request.\nsteps:\n  - call: thread/loaded/list\n    params: {}\n";
const TURN: &str = "about: One turn.\nmodel:\n  - say: Hello.\nsteps:\n  - thread\n  - turn: Say hello\n";
