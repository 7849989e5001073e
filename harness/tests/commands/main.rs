//! The commands of `codex-conform`, as a user runs them.

#[cfg(target_os = "linux")]
mod bench;
mod compat;
mod coverage;
mod fetch;
mod help;
mod mock_replay;
#[path = "../project/mod.rs"]
mod project;
mod reports;
mod run;
#[cfg(target_os = "linux")]
mod stress;

use serde_json::Value;

fn stdout(run: assert_cmd::assert::Assert) -> String {
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

fn json_output(run: assert_cmd::assert::Assert) -> Value {
    serde_json::from_str(&stdout(run)).unwrap()
}

/// A `--command` that runs a shell script, in which `"$0" "$@"` is the adapter.
#[cfg(target_os = "linux")]
fn around_the_adapter(script: &str) -> String {
    let adapter = codex_conform::stack::programs::ours("claude-codex").unwrap();
    shlex::try_join(["sh", "-c", script, adapter.to_str().unwrap()]).unwrap()
}

/// The shortest scenario.
const PING: &str = "about: One request.\nsteps:\n  - call: thread/loaded/list\n    params: {}\n";
const TURN: &str = "about: One turn.\nmodel:\n  - say: Hello.\nsteps:\n  - thread\n  - turn: Say hello\n";
